//! What the units that were given one order share.

mod converging;
mod figure;
mod formation;
mod march;
mod path;
mod track;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

pub(crate) use self::converging::Converging;
pub(crate) use self::figure::{Figure, FormationMember, untangle};
pub use self::formation::{Formation, Shape};
pub(crate) use self::march::{Column, March, Mark, Place};
pub(crate) use self::path::Path;
pub(crate) use self::track::{Gauge, Track};
use crate::codec::{Memoised, record, require, wrapper};
use crate::described::check_ranges;
use crate::level::Stream;
use crate::math::Point;

/// The units of one order. A lone unit whose own goal says it all does without one.
#[derive(Debug, Clone)]
pub(crate) struct Group<const D: usize> {
    /// How many units have yet to report the end of the order.
    pub members: u32,
    /// The goal and the formation, as the host gave them. Each member keeps its own slot.
    pub goal: Point<D>,
    pub formation: Formation,
    /// The slots that the host gave, if any.
    pub slots: Option<Arc<Vec<Point<D>>>>,
    pub march: Option<Box<March>>,
    /// The order ends when a unit is this near.
    pub within: f32,
    /// The waypoints, or the goals of which any will do, if the order has some.
    pub path: Option<Arc<Memoised<Path<D>>>>,
    /// Where its members can stand at the goals of which any will do.
    pub places: Option<Arc<Vec<Vec2>>>,
    /// The pace that all keep to, or infinity.
    pub top_speed: f32,
    /// How several units share one route.
    pub stream: Option<Stream<D>>,
}

record!([const D: usize] Group<D> { members, goal, formation, slots, march, within, path, places, top_speed, stream } check |group| {
    crate::error::check_amount("within", group.within)?;
    let mut places = group.places.iter().flat_map(|places| places.iter());
    places.try_for_each(|place| crate::error::check_vector("places", place.as_ref()))?;
    check_ranges::<D>(&mut { group.formation })?;
    require(group.top_speed > 0.0, "its `top_speed` is impossible")
});

impl<const D: usize> Group<D> {
    pub fn new(goal: Point<D>, formation: Formation) -> Self {
        Self {
            members: 0,
            goal,
            formation,
            slots: None,
            march: None,
            within: 0.0,
            path: None,
            places: None,
            top_speed: f32::INFINITY,
            stream: None,
        }
    }

    /// Whether each member has a place of its own.
    pub fn has_slots(&self) -> bool {
        self.formation.shape != Shape::Gather || self.formation.march || self.slots.is_some()
    }
}

/// Every group. A group's id is the number of its order.
#[derive(Clone, Default)]
pub(crate) struct Groups<const D: usize>(pub BTreeMap<u64, Group<D>>);

wrapper!([const D: usize] Groups<D>);

impl<const D: usize> Groups<D> {
    #[inline]
    pub fn get(&self, id: u64) -> Option<&Group<D>> {
        self.0.get(&id)
    }

    pub fn marches(&mut self) -> impl Iterator<Item = (u64, &mut March)> {
        self.0.iter_mut().filter_map(|(&id, group)| Some((id, group.march.as_deref_mut()?)))
    }

    /// Notes that one unit has reported the end of this order. The group goes with its last member.
    pub fn retire_member(&mut self, id: u64) {
        if let Some(group) = self.0.get_mut(&id) {
            group.members -= 1;
            if group.members == 0 {
                self.0.remove(&id);
            }
        }
    }
}
