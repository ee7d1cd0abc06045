//! Changing a level or its kinds, and keeping what follows from them up to date.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

use super::Level;
use crate::agents::{Kind, Teams, Terrain};
use crate::codec::{Fault, require};
use crate::error::{Error, Result};
use crate::level::footing::Profile;
use crate::level::lattice::{Frame, Lattices};
use crate::level::shapes::{Bounds, Building, ObstacleId, Obstacles};
use crate::level::tiles::{Change, Ground, Map};
use crate::level::walls::Arena;
use crate::limits;
use crate::math::{Point, Space};

/// The site shrinks once the obstacles span less than this part of it.
const SHRINKAGE: f32 = 0.125;

/// What routes must make of a change to the level.
#[must_use]
pub(crate) enum Invalidation {
    /// Those that have been near these boxes may be out of date.
    Within(Vec<Bounds>),
    /// The lattices have moved, so no route is of any use.
    Everywhere,
}

/// The places of the map's layers that these kinds need, with that of all that blocks sight.
fn layers_of<'a>(profiles: impl Iterator<Item = &'a Profile>) -> BTreeSet<usize> {
    profiles.flat_map(|profile| [profile.walls, profile.screens]).chain([0]).collect()
}

impl<const D: usize> Level<D> {
    /// Works out what a save leaves out.
    pub fn revive(
        &mut self,
        kinds: &[Kind<D>],
        teams: &Teams,
        space: &Space<D>,
    ) -> Result<(), Fault> {
        require(D == 2 || self.ground.is_none(), "a map needs a 2D world")?;
        let is_sound = |bounds: Bounds| {
            bounds.min.cmple(bounds.max).all()
                && bounds.size().max_element() < 20.0 * limits::MAGNITUDE
        };
        require(self.site().is_none_or(is_sound), "its `site` is impossible")?;
        Arc::make_mut(&mut self.obstacles).revive(space)?;
        Arc::make_mut(&mut self.obstacles).solids.teams.clone_from(teams);
        self.gate_teams.extend(self.obstacles.all.values().flat_map(|gate| &gate.open_to));
        self.grow_site(Bounds::round(self.obstacles.all.values().flat_map(|building| {
            let Bounds { min, max } = building.shape.extent();
            [min, max]
        })));
        Ok(self.fit(kinds, space)?)
    }

    /// Prepares afresh for every kind.
    fn fit(&mut self, kinds: &[Kind<D>], space: &Space<D>) -> Result<()> {
        self.arena = Arena::of(space);
        self.profiles = Arc::default();
        self.widest = 0.0;
        self.lattices = Lattices::default();
        kinds.iter().enumerate().try_for_each(|(index, kind)| self.admit(index, kind).map(drop))
    }

    /// Prepares for a kind, which is new or takes the place of the one at `index`.
    pub fn admit(&mut self, index: usize, kind: &Kind<D>) -> Result<Invalidation> {
        if !self.has_begun() {
            return Ok(Invalidation::Within(Vec::new()));
        }
        let mut missing = Vec::new();
        let known = self.ground.as_ref().map_or(0, |ground| ground.layers.len());
        let mut profile = Profile::new(kind, self.map(), |blocking| {
            let made = self.ground.as_ref().and_then(|ground| ground.layer_of(&blocking));
            missing.extend(Some(blocking).filter(|new| made.is_none() && !missing.contains(new)));
            made.unwrap_or(known + missing.len().saturating_sub(1))
        })?;
        if let Some(ground) = self.ground.as_mut().filter(|_| !missing.is_empty()) {
            let others = self.profiles.iter().enumerate().filter(|&(other, _)| other != index);
            let used = layers_of(others.map(|(_, other)| other).chain([&profile]));
            // Each class has a layer of its walls, and one of those that it cannot see through.
            if used.len() > 1 + 2 * limits::CLASSES {
                let remedy = format!("a map takes at most {} classes", limits::CLASSES);
                return Err(Error::invalid("class", "one too many", remedy));
            }
            Arc::make_mut(ground).add_layers(&missing);
        }
        profile.frame = match (self.map(), self.site()) {
            (Some(map), _) => Frame::of_map(map),
            (None, site) => Frame::round(site.unwrap_or(Bounds::at(Vec3::ZERO)), profile.radius),
        };
        self.widest = self.widest.max(profile.radius);
        let profiles = Arc::make_mut(&mut self.profiles);
        let changed = profiles.get(index).is_some_and(|old| old.footprint != profile.footprint);
        match profiles.get_mut(index) {
            Some(old) => *old = profile,
            None => profiles.push(profile),
        }
        if changed {
            self.lattices = Lattices::default();
            self.forget_replaced();
        }
        self.lattices.fit(self.profiles.len());
        Ok(if changed { Invalidation::Everywhere } else { Invalidation::Within(Vec::new()) })
    }

    /// Drops what only a kind that has been replaced needed. A loaded copy would not have that.
    fn forget_replaced(&mut self) {
        self.widest = self.profiles.iter().map(|profile| profile.radius).fold(0.0, f32::max);
        let used = layers_of(self.profiles.iter());
        let Some(ground) = self.ground.as_mut().filter(|it| it.layers.len() > used.len()) else {
            return;
        };
        let mut places = 0..;
        let layers = &mut Arc::make_mut(ground).layers;
        layers.retain(|_| places.next().is_some_and(|place| used.contains(&place)));
        for Profile { walls, screens, .. } in Arc::make_mut(&mut self.profiles) {
            [*walls, *screens] = [*walls, *screens].map(|place| used.range(..place).count());
        }
    }

    pub fn set_map(
        &mut self,
        map: Map,
        kinds: &[Kind<D>],
        space: &Space<D>,
    ) -> Result<Invalidation> {
        let mut new = Self { ground: Some(Arc::new(Ground::new(map)?.into())), ..self.clone() };
        new.fit(kinds, space)?;
        *self = Self { version: self.version.wrapping_add(1), ..new };
        Ok(Invalidation::Everywhere)
    }

    /// Sets the tiles between two corners.
    pub fn set_tiles(
        &mut self,
        corners: [[u32; 2]; 2],
        terrain: Terrain,
    ) -> Result<(Change, Invalidation)> {
        let no_map =
            || Error::invalid("map", "missing", "give the world a map before editing its tiles");
        let change =
            Arc::make_mut(self.ground.as_mut().ok_or_else(no_map)?).edit(corners, terrain)?;
        let replaced = BTreeSet::from_iter(change.old.iter().filter(|&&old| old != terrain));
        let eases =
            |&&old: &&Terrain| self.profiles.iter().any(|profile| profile.prefers(terrain, old));
        let changed = Vec::from_iter((!replaced.is_empty()).then_some(change.bounds));
        let invalidation = self.note(changed, replaced.iter().any(eases));
        Ok((change, invalidation))
    }

    pub fn add(
        &mut self,
        new: &[Building<D>],
        kinds: &[Kind<D>],
        space: &Space<D>,
    ) -> Result<(Vec<ObstacleId>, Invalidation)> {
        let had_edges = self.has_edges();
        let ids = Arc::make_mut(&mut self.obstacles).add(new, space)?;
        self.gate_teams.extend(new.iter().flat_map(|gate| &gate.open_to));
        let boxes = Vec::from_iter(new.iter().map(|building| building.shape.extent()));
        let has_grown = self.grow_site(boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union));
        let invalidation = self.note(boxes, false);
        let is_stale = has_grown || had_edges != self.has_edges();
        Ok((ids, self.renew_lattices(is_stale, kinds, space)?.unwrap_or(invalidation)))
    }

    /// Removes all of these or, if one is not there, none.
    pub fn remove(
        &mut self,
        ids: &[ObstacleId],
        kinds: &[Kind<D>],
        space: &Space<D>,
    ) -> Result<Invalidation> {
        let boxes = ids.iter().map(|&id| Ok(self.obstacles.get(id)?.shape.extent()));
        let (boxes, had_edges) = (boxes.collect::<Result<Vec<_>>>()?, self.has_edges());
        ids.iter().for_each(|&id| Arc::make_mut(&mut self.obstacles).remove(id, space));
        let invalidation = self.note(boxes, true);
        let is_stale = had_edges != self.has_edges();
        Ok(self.renew_lattices(is_stale, kinds, space)?.unwrap_or(invalidation))
    }

    /// Whether the edges of a world that bounces are among its walls, as they are while it has obstacles.
    fn has_edges(&self) -> bool {
        self.arena.enclosure.is_some() && !self.obstacles.all.is_empty()
    }

    /// Without a map, makes the lattices afresh if they are stale, or if the site is so much larger
    /// than its obstacles that their cells are needlessly coarse.
    fn renew_lattices(
        &mut self,
        is_stale: bool,
        kinds: &[Kind<D>],
        space: &Space<D>,
    ) -> Result<Option<Invalidation>> {
        let Some(site) = self.site().filter(|_| self.ground.is_none()) else { return Ok(None) };
        let is_coarse = self.has_routes() && self.profiles.iter().any(Profile::has_coarse_cells);
        let mut shapes = self.obstacles.all.values().map(|building| building.shape.extent());
        let needed = shapes.try_fold(Bounds::EMPTY, |needed, shape| {
            let needed = needed.union(shape);
            (is_coarse && needed.size().max_element() < SHRINKAGE * site.size().max_element())
                .then_some(needed)
        });
        match needed.filter(|&needed| needed != Bounds::EMPTY) {
            Some(needed) => {
                self.site = None;
                self.grow_site(needed);
            }
            None if is_stale => {}
            None => return Ok(None),
        }
        self.fit(kinds, space).map(|()| Some(Invalidation::Everywhere))
    }

    pub fn set_gate(&mut self, id: ObstacleId, teams: &[u16]) -> Result<Invalidation> {
        let Building { shape, open_to, .. } = self.obstacles.get(id)?;
        let (bounds, opens) = (shape.extent(), teams.iter().any(|team| !open_to.contains(team)));
        let changes = opens || open_to.iter().any(|team| !teams.contains(team));
        Arc::make_mut(&mut self.obstacles).set_gate(id, teams.to_vec());
        self.gate_teams.extend(teams);
        Ok(self.note(Vec::from_iter(changes.then_some(bounds)), opens))
    }

    /// Follows a change of who is allied, which decides who may breach what.
    pub fn set_teams(&mut self, teams: &Teams) -> Invalidation {
        let Obstacles { all, solids, .. } = &mut **Arc::make_mut(&mut self.obstacles);
        solids.teams.clone_from(teams);
        let boxes = Vec::from_iter(solids.breachable().map(|id| all[&id].shape.extent()));
        self.note(boxes, false)
    }

    fn note(&mut self, changed: Vec<Bounds>, eases: bool) -> Invalidation {
        if !changed.is_empty() {
            self.version = self.version.wrapping_add(1);
            self.last_opened = if eases { self.version } else { self.last_opened };
            self.lattices.note_edits(&changed);
        }
        Invalidation::Within(changed)
    }

    fn site(&self) -> Option<Bounds> {
        self.site.map(|(min, max)| Bounds { min: min.solid(), max: max.solid() })
    }

    /// Widens the site to hold `bounds`, with room to spare so that this is seldom needed. Returns
    /// whether it had to.
    fn grow_site(&mut self, bounds: Bounds) -> bool {
        let corners = |bounds: Bounds| (Point::of_solid(bounds.min), Point::of_solid(bounds.max));
        let both = self.site().map_or(bounds, |site| site.union(bounds));
        if bounds == Bounds::EMPTY || Some(corners(both)) == self.site {
            return false;
        }
        let spare = if self.site.is_some() { 0.25 } else { 0.0 } * both.size().max_element();
        let most = Bounds::at(Vec3::ZERO).grown(2.0 * limits::MAGNITUDE);
        let Bounds { min, max } = both.grown(spare);
        self.site = Some(corners(Bounds { min: min.max(most.min), max: max.min(most.max) }));
        true
    }
}
