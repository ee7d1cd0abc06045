//! A world's level: its map and its obstacles, and the view that each kind has of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::footing::{Costs, Footing, Profile};
use super::lattice::{Frame, Lattices};
use super::shapes::{Bounds, Building, ObstacleId, Obstacles, Pass};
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

/// The large parts are shared with snapshots until they are edited.
#[derive(Clone, Default)]
pub(crate) struct Level<const D: usize> {
    pub ground: Option<Arc<Memoised<Ground>>>,
    pub obstacles: Arc<Memoised<Obstacles<D>>>,
    /// Counts the edits.
    version: u32,
    /// The version of the last edit that may have made some way shorter.
    eased: u32,
    /// Without a map, a box round every obstacle that there has been, over which routes are planned.
    site: Option<(Point<D>, Point<D>)>,
    /// The teams to which some gate has been open. Each has routes of its own.
    keyholders: BTreeSet<u16>,
    arena: Arena,
    /// One for each kind, once there is a map or has been an obstacle.
    profiles: Arc<Vec<Profile>>,
    /// No kind has had a greater radius since they were made.
    widest: f32,
    lattices: Lattices,
}

impl<const D: usize> Walk for Level<D> {
    fn walk(&self, out: &mut impl Sink) {
        let Self {
            ground,
            obstacles,
            version,
            eased,
            site,
            keyholders,
            arena: _,
            profiles: _,
            widest: _,
            lattices: _,
        } = self;
        out.record(|out| {
            out.field("map", ground);
            out.field("obstacles", obstacles);
            out.field("version", version);
            out.field("eased", eased);
            out.field("site", site);
            out.field("keyholders", keyholders);
        });
    }
}

// It is of no use until it has been revived.
load!([const D: usize] Level<D>, |input| input.record(|input| Ok(Self {
    ground: input.field("map")?,
    obstacles: input.field("obstacles")?,
    version: input.field("version")?,
    eased: input.field("eased")?,
    site: input.field("site")?,
    keyholders: input.field("keyholders")?,
    ..Self::default()
})));

/// What routes must make of a change to the level.
#[must_use]
pub(crate) enum Upheaval {
    /// Those that have been near these boxes may be out of date.
    Within(Vec<Bounds>),
    /// The lattices have moved, so no route is of any use.
    Everywhere,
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
        self.keyholders.extend(self.obstacles.all.values().flat_map(|gate| &gate.open_to));
        self.take_in(Bounds::round(self.obstacles.all.values().flat_map(|building| {
            let Bounds { min, max } = building.shape.extent();
            [min, max]
        })));
        Ok(self.fit(kinds, space)?)
    }

    /// Prepares afresh for every kind.
    fn fit(&mut self, kinds: &[Kind<D>], space: &Space<D>) -> Result<()> {
        (self.arena, self.profiles, self.lattices) =
            (Arena::of(space), Arc::default(), Lattices::default());
        kinds.iter().enumerate().try_for_each(|(index, kind)| self.admit(index, kind).map(drop))
    }

    /// Prepares for a kind, which is new or takes the place of the one at `index`.
    pub fn admit(&mut self, index: usize, kind: &Kind<D>) -> Result<Upheaval> {
        if !self.has_begun() {
            return Ok(Upheaval::Within(Vec::new()));
        }
        let mut missing = Vec::new();
        let known = self.ground.as_ref().map_or(0, |ground| ground.layers.len());
        let mut profile = Profile::new(kind, self.map(), |blocking| {
            let made = self.ground.as_ref().and_then(|ground| ground.layer_of(&blocking));
            missing.extend(Some(blocking).filter(|new| made.is_none() && !missing.contains(new)));
            made.unwrap_or(known + missing.len().saturating_sub(1))
        })?;
        if let Some(ground) = self.ground.as_mut().filter(|_| !missing.is_empty()) {
            Arc::make_mut(ground).add_layers(&missing)?;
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
        }
        self.lattices.fit(self.profiles.len());
        Ok(if changed { Upheaval::Everywhere } else { Upheaval::Within(Vec::new()) })
    }

    pub fn set_map(&mut self, map: Map, kinds: &[Kind<D>], space: &Space<D>) -> Result<Upheaval> {
        let mut new = Self { ground: Some(Arc::new(Ground::new(map)?.into())), ..self.clone() };
        new.fit(kinds, space)?;
        *self = Self { version: self.version.wrapping_add(1), ..new };
        Ok(Upheaval::Everywhere)
    }

    /// Sets the tiles between two corners.
    pub fn set_tiles(
        &mut self,
        corners: [[u32; 2]; 2],
        terrain: Terrain,
    ) -> Result<(Change, Upheaval)> {
        let no_map =
            || Error::invalid("map", "missing", "give the world a map before editing its tiles");
        let change =
            Arc::make_mut(self.ground.as_mut().ok_or_else(no_map)?).edit(corners, terrain)?;
        let replaced = BTreeSet::from_iter(change.old.iter().filter(|&&old| old != terrain));
        let eases =
            |&&old: &&Terrain| self.profiles.iter().any(|profile| profile.prefers(terrain, old));
        let changed = Vec::from_iter((!replaced.is_empty()).then_some(change.bounds));
        let upheaval = self.note(changed, replaced.iter().any(eases));
        Ok((change, upheaval))
    }

    pub fn add(
        &mut self,
        new: &[Building<D>],
        kinds: &[Kind<D>],
        space: &Space<D>,
    ) -> Result<(Vec<ObstacleId>, Upheaval)> {
        let ids = Arc::make_mut(&mut self.obstacles).add(new, space)?;
        self.keyholders.extend(new.iter().flat_map(|gate| &gate.open_to));
        let boxes = Vec::from_iter(new.iter().map(|building| building.shape.extent()));
        let has_grown = self.take_in(boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union));
        let upheaval = self.note(boxes, false);
        if has_grown && self.ground.is_none() {
            self.fit(kinds, space)?;
            return Ok((ids, Upheaval::Everywhere));
        }
        Ok((ids, upheaval))
    }

    /// Removes all of these or, if one is not there, none.
    pub fn remove(&mut self, ids: &[ObstacleId], space: &Space<D>) -> Result<Upheaval> {
        let boxes = ids.iter().map(|&id| Ok(self.obstacles.get(id)?.shape.extent()));
        let boxes = boxes.collect::<Result<Vec<_>>>()?;
        ids.iter().for_each(|&id| Arc::make_mut(&mut self.obstacles).remove(id, space));
        Ok(self.note(boxes, true))
    }

    pub fn set_gate(&mut self, id: ObstacleId, teams: &[u16]) -> Result<Upheaval> {
        let Building { shape, open_to, .. } = self.obstacles.get(id)?;
        let (bounds, opens) = (shape.extent(), teams.iter().any(|team| !open_to.contains(team)));
        let changes = opens || open_to.iter().any(|team| !teams.contains(team));
        Arc::make_mut(&mut self.obstacles).set_gate(id, teams.to_vec());
        self.keyholders.extend(teams);
        Ok(self.note(Vec::from_iter(changes.then_some(bounds)), opens))
    }

    /// Follows a change of who is allied, which decides who may breach what.
    pub fn set_teams(&mut self, teams: &Teams) -> Upheaval {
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

    fn note(&mut self, changed: Vec<Bounds>, eases: bool) -> Upheaval {
        if !changed.is_empty() {
            self.version = self.version.wrapping_add(1);
            self.eased = if eases { self.version } else { self.eased };
            self.lattices.note_edits(&changed);
        }
        Upheaval::Within(changed)
    }

    fn site(&self) -> Option<Bounds> {
        self.site.map(|(min, max)| Bounds { min: min.solid(), max: max.solid() })
    }

    /// Widens the site to hold `bounds`, with room to spare so that this is seldom needed. Returns
    /// whether it had to.
    fn take_in(&mut self, bounds: Bounds) -> bool {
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
        let pass = Pass { team: team as u16, breaches: team & BESIEGING != 0 };
        Walls {
            tiles: self.ground.as_ref().map(|ground| &ground.layers[layer(profile)]),
            solids: all.solids.filter(|_| D > 2 || !profile.flies),
            pass: Some(pass).filter(|pass| pass.breaches || self.keyholders.contains(&pass.team)),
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
        self.has_routes().then(|| Footing {
            walls,
            frame: &profile.frame,
            costs: Costs {
                has_tolls: team & BESIEGING != 0,
                ..profile.costs(self.ground.as_ref().map(|ground| &***ground))
            },
            lattices: &self.lattices,
            of: [kind, team],
            footprint: walls.pass.map_or(profile.footprint, |pass| {
                let speed = if pass.breaches { profile.speed.to_bits() } else { 0 };
                mix(profile.footprint, u64::from(speed) << 32 | u64::from(team))
            }),
            version: self.version,
            eased: self.eased,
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
