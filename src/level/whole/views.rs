//! The view that each kind and team has of a level.

use glam::Vec2;

use super::Level;
use crate::level::footing::{Costs, Footing, Profile};
use crate::level::shapes::Access;
use crate::level::tiles::Layer;
use crate::level::tolls::Tolls;
use crate::level::walls::{Wall, Walls, is_short_step};
use crate::math::random::mix;
use crate::math::{Point, Space};

/// Beside a team's number, this stands for the team when it plans through what it may breach.
const BESIEGING: u32 = 1 << 16;

impl<const D: usize> Level<D> {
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
    pub(in crate::level) fn siege_footing(&self, [kind, team]: [u32; 2]) -> Option<Footing<'_>> {
        self.footing(kind, team | BESIEGING)
    }

    /// What those buildings cost.
    pub(in crate::level) fn tolls(&self, [kind, team]: [u32; 2]) -> Option<Tolls<'_>> {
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
