//! A world's level: its map and its obstacles.

mod edits;
mod views;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

pub(crate) use self::edits::Invalidation;
use super::footing::Profile;
use super::lattice::Lattices;
use super::shapes::{Bounds, Obstacles};
use super::tiles::{Ground, Map};
use super::walls::Arena;
use crate::codec::{Memoised, Sink, Walk, load};
use crate::limits;
use crate::math::Point;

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

    /// Whether any obstacle can be breached.
    #[inline]
    pub fn has_breaches(&self) -> bool {
        self.has_routes() && self.obstacles.solids.breachable().next().is_some()
    }
}
