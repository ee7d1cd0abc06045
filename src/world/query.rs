//! The host's questions about who is where.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Agent, World};
use crate::agents::{AgentId, check_box};
use crate::error::{Result, check_limit, check_vector};
use crate::exec::Call;
use crate::exec::Crew;
use crate::math::{Point, Vector};
use crate::spatial::KdTree;
use crate::state::State;

/// A tree costs about this many scans to build, so it is built only after that many.
const SCANS_BEFORE_BUILDING: usize = 24;

/// Changes that are scanned beside the tree before it is thrown away.
const MOST_CHANGES: usize = 256;

/// An agent that a query found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Who it is.
    pub id: AgentId,
    /// How far its centre is, by the shortest way.
    pub distance: f32,
}

/// Spatial queries over the agents that pass a filter. Answers are exact, reach across wrap
/// seams, and follow spawns and despawns at once.
///
/// ```
/// # use throng::{Kind, Settings, Spawn, World2};
/// # let mut world = World2::new(Settings::new())?;
/// # let kind = world.add_kind(Kind::new())?;
/// world.spawn(Spawn::new(kind, [1.0, 0.0]))?;
/// let enemy = world.spawn(Spawn::new(kind, [3.0, 4.0]).team(1))?;
///
/// let found = world.query().filter(|agent| agent.team() == 1).nearest([0.0, 0.0])?.unwrap();
/// assert_eq!((found.id, found.distance), (enemy, 5.0));
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Query<'w, const D: usize, F> {
    world: &'w World<D>,
    keep: F,
}

impl<const D: usize> World<D> {
    /// Starts a query over every agent.
    pub fn query(&self) -> Query<'_, D, impl Fn(Agent<'_, D>) -> bool> {
        Query { world: self, keep: |_: Agent<'_, D>| true }
    }

    /// Visits each row that may be within `radius`, once.
    pub(super) fn visit_near(&self, centre: Point<D>, radius: f32, mut visit: impl FnMut(usize)) {
        self.query()
            .visit(self.queries.tree(&self.state), centre, radius, |agent| visit(agent.row));
    }
}

impl<'w, const D: usize, F: Fn(Agent<'_, D>) -> bool> Query<'w, D, F> {
    /// Leaves out the agents that `keep` refuses. It may be asked about an agent more than once,
    /// and in any order.
    pub fn filter(
        self,
        keep: impl Fn(Agent<'_, D>) -> bool,
    ) -> Query<'w, D, impl Fn(Agent<'_, D>) -> bool> {
        Query {
            world: self.world,
            keep: move |agent: Agent<'_, D>| (self.keep)(agent) && keep(agent),
        }
    }

    /// The nearest agent to `point`. Of two equally near, it is the one with the lower id.
    pub fn nearest(&self, point: impl Into<[f32; D]>) -> Result<Option<Neighbour>> {
        Ok(self.k_nearest(point, 1)?.pop())
    }

    /// The `k` nearest agents to `point`, or all if there are fewer, by distance and then id.
    pub fn k_nearest(&self, point: impl Into<[f32; D]>, k: usize) -> Result<Vec<Neighbour>> {
        let _call = self.world.begin(Call::Queries);
        let centre = self.centre(point.into())?;
        let (state, tree) = (&self.world.state, self.world.queries.tree(&self.world.state));
        let Some(mut asked) = NonZero::new(k) else { return Ok(Vec::new()) };
        // The tree knows nothing of the filter, so ask it for more until enough are left.
        loop {
            let radius = match tree {
                Some(tree) if asked.get() < state.agents.rows.len() / 4 => {
                    tree.points.radius_holding(centre, asked)
                }
                _ => f32::INFINITY,
            };
            let mut found = self.around(tree, centre, radius);
            if found.len() >= k || radius == f32::INFINITY {
                if k < found.len() {
                    found.select_nth_unstable_by(k, nearer);
                    found.truncate(k);
                }
                found.sort_unstable_by(nearer);
                return Ok(found);
            }
            asked = asked.saturating_add(3 * asked.get());
        }
    }

    /// The agents whose centres are within `radius` of `point`, by distance and then id.
    pub fn within_radius(&self, point: impl Into<[f32; D]>, radius: f32) -> Result<Vec<Neighbour>> {
        let _call = self.world.begin(Call::Queries);
        check_limit("radius", radius)?;
        let centre = self.centre(point.into())?;
        let mut found = self.around(self.world.queries.tree(&self.world.state), centre, radius);
        found.sort_unstable_by(nearer);
        Ok(found)
    }

    /// The agents whose centres are in a box, edges included, in id order. In a wrapped world
    /// the box may reach past a seam.
    pub fn within_box(
        &self,
        min: impl Into<[f32; D]>,
        max: impl Into<[f32; D]>,
    ) -> Result<Vec<AgentId>> {
        let _call = self.world.begin(Call::Queries);
        let (min, max) = (Vector(min.into()), Vector(max.into()));
        check_box(min, max)?;
        let (state, space) = (&self.world.state, &self.world.state.space);
        let inside = |point: Point<D>| {
            (0..D).all(|axis| {
                let [mut value, low, high, period] =
                    [point, min, max, space.period].map(|v| f64::from(v[axis]));
                if space.wraps() {
                    value += ((low - value) / period).ceil() * period;
                }
                (low..=high).contains(&value)
            })
        };
        let middle = (min + max) * 0.5;
        let radius = (max - min).length() * 0.5 + middle.length() * 1e-6;
        let mut found = Vec::new();
        self.visit(self.world.queries.tree(state), space.wrapped(middle), radius, |agent| {
            if inside(agent.point()) && (self.keep)(agent) {
                found.push(agent.id());
            }
        });
        found.sort_unstable();
        Ok(found)
    }

    fn centre(&self, point: [f32; D]) -> Result<Point<D>> {
        check_vector("point", &point)?;
        Ok(self.world.state.space.wrapped(Vector(point)))
    }

    fn around(&self, tree: Option<&SlotTree<D>>, centre: Point<D>, radius: f32) -> Vec<Neighbour> {
        let mut found = Vec::new();
        self.visit(tree, centre, radius, |agent| {
            let distance = agent.state.space.between(centre, agent.point()).length();
            if distance <= radius && (self.keep)(agent) {
                found.push(Neighbour { id: agent.id(), distance });
            }
        });
        found
    }

    /// Visits each agent that may be within `radius`, once.
    fn visit(
        &self,
        tree: Option<&SlotTree<D>>,
        centre: Point<D>,
        radius: f32,
        visit: impl FnMut(Agent<'w, D>),
    ) {
        let state = &self.world.state;
        let agent = |row| Agent { state, row };
        let Some(tree) = tree.filter(|_| radius.is_finite()) else {
            return (0..state.agents.rows.len()).map(agent).for_each(visit);
        };
        let mut slots = self.world.queries.changed.clone();
        tree.points
            .around(&state.space, centre, radius, |item| slots.push(tree.slots[item as usize]));
        slots.sort_unstable();
        slots.dedup();
        slots
            .into_iter()
            .filter_map(|slot| state.agents.registry.row_at(slot))
            .map(agent)
            .for_each(visit);
    }
}

fn nearer(a: &Neighbour, b: &Neighbour) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id))
}

/// A tree of where the agents were when it was built.
struct SlotTree<const D: usize> {
    points: KdTree<D>,
    slots: Vec<u32>,
}

/// A tree that is built only when enough queries come between two steps.
#[derive(Default)]
pub(super) struct QueryCache<const D: usize> {
    tree: OnceLock<SlotTree<D>>,
    scans: AtomicUsize,
    /// The slots that have appeared or moved since the tree was built.
    changed: Vec<u32>,
}

impl<const D: usize> QueryCache<D> {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn note_change(&mut self, slot: u32) {
        if self.changed.len() == MOST_CHANGES {
            self.clear();
        } else if self.tree.get().is_some() {
            self.changed.push(slot);
        }
    }

    fn tree(&self, state: &State<D>) -> Option<&SlotTree<D>> {
        if self.tree.get().is_none() && self.scans.fetch_add(1, Relaxed) < SCANS_BEFORE_BUILDING {
            return None;
        }
        // Built alone: a host's parallel queries wait here, and could otherwise wait on themselves.
        Some(self.tree.get_or_init(|| {
            let rows = &state.agents.rows;
            let points =
                KdTree::new((0..rows.len()).map(|row| rows.position.get(row)), Crew::ALONE);
            SlotTree { points, slots: rows.slot[..rows.len()].to_vec() }
        }))
    }
}
