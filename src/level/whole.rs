//! A world's level: its map and its obstacles, and the view that each kind has of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::footing::{Costs, Footing, Profile};
use super::lattice::{Frame, Lattices};
use super::shapes::{Access, Bounds, Building, ObstacleId, Obstacles};
use super::tiles::{Change, Ground, Layer, Map};
use super::tolls::Tolls;
use super::walls::{Arena, Wall, Walls, is_short_step};
use crate::agents::{Kind, Teams, Terrain};
use crate::codec::{Fault, Memoised, Sink, Walk, load, require};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::random::mix;
use crate::math::{Point, Space};

/// Beside a team's number, this stands for the team when it plans through what it may breach.
const BESIEGING: u32 = 1 << 16;

/// The site shrinks once the obstacles span less than this part of it.
const SHRINKAGE: f32 = 0.125;

/// The large parts are shared with snapshots until they are edited.
#[derive(Clone, Default)]
pub(crate) struct Level<const D: usize> {
    pub ground: Option<Arc<Memoised<Ground>>>,
    pub obstacles: Arc<Memoised<Obstacles<D>>>,
    /// Counts the edits.
    version: u32,
    /// The version of the last edit that may have made some way shorter.
    last_opened: u32,
    /// Without a map, a box round every obstacle, with room to spare, over which routes are planned.
    site: Option<(Point<D>, Point<D>)>,
    /// The teams to which some gate has been open. Each has routes of its own.
    gate_teams: BTreeSet<u16>,
    arena: Arena,
    /// One for each kind, once there is a map or has been an obstacle.
    profiles: Arc<Vec<Profile>>,
    /// The greatest radius among them.
    widest: f32,
    lattices: Lattices,
}

impl<const D: usize> Walk for Level<D> {
    fn walk(&self, out: &mut impl Sink) {
        let Self {
            ground,
            obstacles,
            version,
            last_opened,
            site,
            gate_teams,
            arena: _,
            profiles: _,
            widest: _,
            lattices: _,
        } = self;
        out.record(|out| {
            out.field("map", ground);
            out.field("obstacles", obstacles);
            out.field("version", version);
            out.field("last_opened", last_opened);
            out.field("site", site);
            out.field("gate_teams", gate_teams);
        });
    }
}

// It is of no use until it has been revived.
load!([const D: usize] Level<D>, |input| input.record(|input| Ok(Self {
    ground: input.field("map")?,
    obstacles: input.field("obstacles")?,
    version: input.field("version")?,
    last_opened: input.field("last_opened")?,
    site: input.field("site")?,
    gate_teams: input.field("gate_teams")?,
    ..Self::default()
})));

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
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ground.is_none() && self.obstacles.all.is_empty()
    }

    /// Whether units plan routes on it. In 3D and in a wrapped world they only steer past obstacles.
    #[inline]
    pub fn has_routes(&self) -> bool {
        D == 2 && self.arena.period.is_none() && self.has_begun()
    }

    #[inline]
    fn has_begun(&self) -> bool {
        self.ground.is_some() || self.site.is_some()
    }

    #[inline]
    pub fn map(&self) -> Option<&Map> {
        self.ground.as_ref().map(|ground| &ground.map)
    }

    /// No agent keeps further from a wall than this.
    #[inline]
    pub fn widest(&self) -> f32 {
        self.widest
    }

    #[inline]
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The box round the map or, without one, round the obstacles.
    pub fn bounds(&self) -> Option<Bounds> {
        let of_map =
            self.map().map(|map| Bounds { min: Vec3::ZERO, max: map.extent().extend(0.0) });
        of_map.or(self.opaque().solids.map(|solids| solids.bounds()))
    }

    /// The same, if all beyond it is solid, as it is round a map or a navigation mesh.
    pub fn open_ground(&self) -> Option<(Point<D>, Point<D>)> {
        let Bounds { min, max } = self.bounds()?;
        let is_closed =
            D == 2 && self.opaque().covers(Vec3::new(1.5, 0.0, 0.0) * limits::MAGNITUDE);
        is_closed.then(|| (Point::of_solid(min), Point::of_solid(max)))
    }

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

    /// Whether any obstacle can be breached.
    #[inline]
    pub fn has_breaches(&self) -> bool {
        self.has_routes() && self.obstacles.solids.breachable().next().is_some()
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

    /// Every wall that stops some kind's sight, whoever looks.
    #[inline]
    pub fn opaque(&self) -> Walls<'_> {
        Walls {
            tiles: self.ground.as_ref().map(|ground| &ground.layers[0]),
            solids: (!self.obstacles.all.is_empty()).then_some(&self.obstacles.solids),
            vicinity: None,
            pass: None,
            arena: self.arena,
            radius: 0.0,
        }
        .without_edges()
    }

    #[inline]
    fn view(&self, kind: u32, team: u32, layer: impl Fn(&Profile) -> usize) -> Walls<'_> {
        let all = self.opaque();
        let Some(profile) = self.profiles.get(kind as usize) else { return all };
        let pass = Access { team: team as u16, breaches: team & BESIEGING != 0 };
        Walls {
            tiles: self.ground.as_ref().map(|ground| &ground.layers[layer(profile)]),
            solids: all.solids.filter(|_| D > 2 || !profile.flies),
            pass: Some(pass).filter(|pass| pass.breaches || self.gate_teams.contains(&pass.team)),
            ..all
        }
    }

    /// The tiles that stop this kind, on a map.
    #[inline]
    pub fn tiles(&self, kind: u32) -> Option<&Layer> {
        self.ground.as_ref().map(|ground| &ground.layers[self.profiles[kind as usize].walls])
    }

    /// Whether one glance shows that no tile is within `reach` of a body of this kind at `point`.
    #[inline]
    pub fn is_far_from_tiles(&self, kind: u32, point: Vec2, reach: f32) -> bool {
        self.tiles(kind)
            .is_none_or(|tiles| tiles.clearance(point) >= 1.01 * self.radius(kind) + reach)
    }

    /// Whether it is plain that no obstacle changes a body's `step` to `end`. That shows only once
    /// its kind's lattice has been made, so it may only save time.
    #[inline]
    pub fn is_step_into_the_open(&self, kind: u32, end: Vec2, step: Vec2) -> bool {
        self.lattices.ready(kind).is_some_and(|lattice| {
            is_short_step(self.radius(kind), end, step) && lattice.is_ample(end)
        })
    }

    /// How far this kind keeps from walls.
    #[inline]
    pub fn radius(&self, kind: u32) -> f32 {
        self.profiles.get(kind as usize).map_or(0.0, |profile| profile.radius)
    }

    /// What stops an agent of this kind and team.
    #[inline]
    pub fn walls(&self, kind: u32, team: u32) -> Walls<'_> {
        let radius = self.radius(kind);
        Walls { arena: self.arena, radius, ..self.view(kind, team, |profile| profile.walls) }
    }

    /// The same with every gate shut.
    pub fn walls_of_all_teams(&self, kind: u32) -> Walls<'_> {
        Walls { pass: None, ..self.walls(kind, 0) }
    }

    /// Where an agent `of` a kind and a team can be put, at or near `point`, if anywhere.
    pub fn refuge(
        &self,
        [kind, team]: [u32; 2],
        point: Point<D>,
        stood: Option<&dyn Fn(Wall) -> bool>,
        space: &Space<D>,
    ) -> Option<Point<D>> {
        let refuge = self.walls(kind, team).refuge(point.solid(), stood)?;
        Some(space.nearest_inside(Point::of_solid(refuge)))
    }

    /// Those of its walls that it cannot see through, which part a flock.
    #[inline]
    pub fn screens(&self, kind: u32, team: u32) -> Walls<'_> {
        self.view(kind, team, |profile| profile.screens)
    }

    /// Whether this kind flies over some of the level's walls.
    #[inline]
    pub fn flies(&self, kind: u32) -> bool {
        self.profiles.get(kind as usize).is_some_and(|profile| profile.flies)
    }

    /// What hides an agent of the `target` kind from one of this kind and team. If either flies,
    /// only the walls of that one do.
    pub fn sight(&self, kind: u32, team: u32, target: u32) -> Walls<'_> {
        match [kind, target].into_iter().find(|&kind| self.flies(kind)) {
            Some(flier) => self.screens(flier, team),
            None => self.view(kind, team, |_| 0),
        }
    }

    /// `None` unless it [has routes](Self::has_routes).
    #[inline]
    pub fn footing(&self, kind: u32, team: u32) -> Option<Footing<'_>> {
        let (profile, walls) = (self.profiles.get(kind as usize)?, self.walls(kind, team));
        let key = |speed: u32| match walls.pass {
            None => profile.footprint,
            Some(_) => mix(profile.footprint, u64::from(speed) << 32 | u64::from(team)),
        };
        self.has_routes().then(|| Footing {
            walls,
            frame: &profile.frame,
            costs: Costs {
                has_tolls: team & BESIEGING != 0,
                ..profile.costs(self.ground.as_ref().map(|ground| &***ground))
            },
            lattices: &self.lattices,
            of: [kind, team],
            footprint: key(if team & BESIEGING == 0 { 0 } else { profile.speed.to_bits() }),
            lattice_key: key(0),
            version: self.version,
            last_opened: self.last_opened,
        })
    }

    /// The same without the buildings that the team may breach.
    pub(super) fn siege_footing(&self, [kind, team]: [u32; 2]) -> Option<Footing<'_>> {
        self.footing(kind, team | BESIEGING)
    }

    /// What those buildings cost.
    pub(super) fn tolls(&self, [kind, team]: [u32; 2]) -> Option<Tolls<'_>> {
        let footing = self.footing(kind, team & !BESIEGING)?;
        let (lattice, speed) = (footing.lattice().into_owned(), self.profiles[kind as usize].speed);
        Some(Tolls { footing, lattice, speed })
    }

    /// Whether terrain changes the speed of this kind.
    #[inline]
    pub fn changes_speed_of(&self, kind: u32) -> bool {
        self.ground.is_some() && self.profiles[kind as usize].class.has_speeds()
    }

    /// The factor on the speed of this kind at `point`.
    #[inline]
    pub fn speed_at(&self, kind: u32, point: Point<D>) -> f32 {
        let Some(map) = self.map().filter(|_| self.changes_speed_of(kind)) else { return 1.0 };
        let terrain = map.tile_at([point[0], point[1]]).and_then(|tile| map.get(tile));
        terrain.map_or(1.0, |terrain| self.profiles[kind as usize].class.speed_of(terrain))
    }
}
