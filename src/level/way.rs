//! How one unit follows a field: it makes for the furthest point of its route that it can go
//! straight to, and looks again before it gets there.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::field::{Field, Metric};
use super::shortcut::{BRUSH, Glimpse};
use super::{Footing, Request, Routes};
use crate::codec::{Memoised, cases, check_count, record, require};
use crate::limits;
use crate::math::Point;

/// The furthest along a group's field that a unit looks, in nodes.
const HORIZON: usize = 81;

/// The most steps between two looks, and the same for a unit that is against a wall.
const LONGEST_WAIT: [u64; 2] = [120, 20];

/// After this many, a unit keeps to its route while that is open, and no longer turns back for a
/// gate that may shut again.
const MOST_SETBACKS: u8 = 2;

/// No point of a route is this many tiles from the origin.
const FURTHEST: f32 = 1e14;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Approach {
    /// It has no route yet, and makes for its target meanwhile.
    #[default]
    Unknown,
    /// It can go straight to the end.
    Straight,
    /// It makes for a point on the way.
    Via,
}

cases!([] Approach { "unknown" => Unknown, "straight" => Straight, "via" => Via });

/// How the units of one group travel together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stream<const D: usize> {
    /// The point that they share a route to.
    pub hub: Point<D>,
    /// How wide a stream they would like to travel in.
    pub breadth: f32,
    /// Their middle when they were sent, and their mean distance from it.
    pub middle: Point<D>,
    pub spread: f32,
}

record!([const D: usize] Stream<D> { hub, breadth, middle, spread } check |stream| {
    let lengths = [stream.breadth, stream.spread];
    require(lengths.iter().all(|length| (0.0..FURTHEST).contains(length)), "a length is impossible")
});

/// Who is asking the way.
#[derive(Clone, Copy)]
pub(crate) struct Traveller<const D: usize> {
    pub position: Point<D>,
    pub target: Point<D>,
    pub group: Option<Stream<D>>,
    /// The length of a step at full speed.
    pub stride: f32,
    pub step: u64,
}

/// One unit's route, in tiles.
#[derive(Debug, Clone, Default)]
pub(crate) struct Way {
    pub approach: Approach,
    aim: Vec2,
    beyond: f32,
    /// The target that it was planned for. At first it is infinitely far from any.
    target: Vec2,
    /// The nearest that it can get, if it cannot reach that.
    end: Option<Vec2>,
    /// It looks again in this step, or once it is further than `leash` from `origin`.
    due: u64,
    origin: Vec2,
    leash: f32,
    /// Spreads a group's looks over several steps.
    phase: u8,
    /// Its place across its group's stream, from 0 at the left to 1 at the right.
    lane: Option<f32>,
    version: u32,
    /// Whether it has left its group's field, to make for its own slot.
    alone: bool,
    /// A lone unit's copy of its route: the nodes, each with the cost from there on.
    trail: Arc<Memoised<Vec<(IVec2, u32)>>>,
    passed: usize,
    /// Whether there may now be a better route than the trail.
    outdated: bool,
    /// The length of its last route, while it waits for the next.
    promised: f32,
    /// How often an edit has lengthened its route.
    setbacks: u8,
}

record!([] Way {
    approach, aim, beyond, target, end, due, origin, leash, phase, lane, version, alone, trail,
    passed, outdated, promised, setbacks,
} check |way| {
    let target = Some(way.target).filter(|&target| target != Vec2::INFINITY);
    let mut points = [way.aim, way.origin].into_iter().chain(way.end).chain(target);
    require(points.all(|point| point.abs().max_element() < FURTHEST), "a point is too far off")?;
    require((0.0..FURTHEST).contains(&way.beyond) && way.leash >= 0.0, "a length is impossible")?;
    require(way.lane.is_none_or(|lane| (0.0..=1.0).contains(&lane)), "`lane` is from 0 to 1")?;
    let on_a_map = |node: IVec2| node.min_element() >= 0 && node.max_element() < limits::MAP_SIDE as i32;
    require(way.trail.iter().all(|&(node, _)| on_a_map(node)), "the trail leaves the map")?;
    require(way.passed <= limits::MAP_SIDE.pow(2) as usize, "it is past the end of any trail")?;
    check_count(way.due)
});

impl Way {
    pub fn new(phase: u8, in_group: bool, step: u64) -> Self {
        Self {
            due: step + if in_group { u64::from(phase % 4) } else { 0 },
            phase,
            leash: f32::INFINITY,
            target: Vec2::INFINITY,
            promised: f32::INFINITY,
            ..Self::default()
        }
    }

    /// Has it look again soon, because it has met a wall or its target may have moved.
    pub fn hurry(&mut self, step: u64) {
        self.due = self.due.min(step + LONGEST_WAIT[1]);
    }

    /// The distance and the steps that a unit at `position` may go before it looks again.
    pub fn slack<const D: usize>(
        &self,
        footing: Footing<'_>,
        position: Point<D>,
        step: u64,
    ) -> (f32, u32) {
        let gone = footing.ground.in_tiles(position).distance(self.origin);
        (
            (self.leash - gone) * footing.ground.map.tile_size,
            self.due.saturating_sub(step + 1) as u32,
        )
    }

    /// The point to make for, and the length of the route from there on.
    #[inline]
    pub fn aim<const D: usize>(&self, footing: Footing<'_>) -> (Point<D>, f32) {
        (footing.ground.in_world(self.aim), self.beyond * footing.ground.map.tile_size)
    }

    #[inline]
    pub fn end<const D: usize>(&self, footing: Footing<'_>) -> Option<Point<D>> {
        self.end.map(|end| footing.ground.in_world(end))
    }

    /// Takes a step's turn. Returns whether it has a new route, whose length has no bearing on the old.
    #[inline]
    pub fn update<const D: usize>(
        &mut self,
        footing: Footing<'_>,
        routes: &Routes,
        traveller: Traveller<D>,
        requests: &mut Vec<Request>,
    ) -> bool {
        if self.version != footing.ground.version {
            self.due = self.due.min(traveller.step + u64::from(self.phase % 4));
        }
        let here = footing.ground.in_tiles(traveller.position);
        if traveller.step < self.due
            && here.distance_squared(self.origin) < self.leash * self.leash * 0.8
        {
            return false;
        }
        (self.origin, self.leash) = (here, f32::INFINITY);
        self.due = traveller.step + LONGEST_WAIT[0] - u64::from(self.phase % 32);
        let was_known = self.approach != Approach::Unknown;
        let old = if was_known { here.distance(self.aim) + self.beyond } else { self.promised };
        self.look(footing, routes, traveller, requests);
        if self.approach == Approach::Unknown {
            self.promised = old;
            return false;
        }
        let longer = here.distance(self.aim) + self.beyond > old * 1.15 + 4.0;
        self.setbacks = self.setbacks.saturating_add(u8::from(longer && self.version > 0));
        self.alone |= self.setbacks >= MOST_SETBACKS;
        !was_known || longer
    }

    #[inline(never)]
    fn look<const D: usize>(
        &mut self,
        footing: Footing<'_>,
        routes: &Routes,
        traveller: Traveller<D>,
        requests: &mut Vec<Request>,
    ) {
        let Footing { ground, layer, grid, .. } = footing;
        let (here, target) =
            (ground.in_tiles(traveller.position), ground.in_tiles(traveller.target));
        let stride = traveller.stride / ground.map.tile_size;
        let waiting = self.approach == Approach::Unknown
            && self.target == target
            && self.version == ground.version;
        let winding = self.approach == Approach::Via
            && self.version == ground.version
            && traveller.group.is_some_and(|group| group.hub == traveller.target)
            && here.distance(self.aim) + self.beyond > 1.2 * here.distance(target) + 20.0;
        self.review(footing, here, target);
        if !waiting
            && !winding
            && footing.is_shortcut(here, target, here.distance(target) * f32::from(layer.cheapest))
        {
            self.end = None;
            return self.head_for(Approach::Straight, here, target, 0.0, stride);
        }

        let hub = traveller.group.filter(|_| !self.alone).map(|group| ground.in_tiles(group.hub));
        let (Some(node), Some(goal)) =
            (grid.node_at(layer, here), grid.node_at(layer, hub.unwrap_or(self.target)))
        else {
            self.end = Some(here);
            return self.head_for(Approach::Straight, here, here, 0.0, stride);
        };
        let root = self.choose_root(footing, node, goal, hub, target);

        let key = (footing.number, root.into());
        let field = routes.field(key).filter(|field| field.settled(node).is_some());
        let found = match hub {
            Some(_) => {
                field.and_then(|field| footing.furthest(here, field.descent(node).take(HORIZON), 4))
            }
            None => self.along_trail(footing, here, node, field),
        };
        if hub.is_some() || found.is_none() || self.outdated {
            requests.push(Request {
                key,
                wanted: field.is_none().then_some(node.into()),
                shared: hub.is_some(),
            });
        }
        let Some(Glimpse { node: aim, cost, hidden, .. }) = found else {
            if self.approach != Approach::Via
                || here.distance(self.aim) < 2.0 * stride
                || !layer.is_clear(here, self.aim, footing.radius * BRUSH)
            {
                (self.approach, self.aim, self.beyond) = (Approach::Unknown, target, 0.0);
            }
            self.due = traveller.step + if hub.is_some() { 4 } else { 1 };
            return;
        };

        let (point, last) = (grid.point(aim), self.end.unwrap_or(target));
        let beyond = (cost as f32 / (Metric::COARSE.straight * u32::from(layer.dearest)) as f32)
            .max(point.distance(last));
        self.alone |= hub.is_some_and(|hub| {
            hub != target && here.distance(point) + beyond < 2.0 * hub.distance(target) + 2.0
        });
        if aim == root
            && footing.is_near(root, last)
            && layer.is_clear(here, last, footing.radius * BRUSH)
        {
            self.head_for(Approach::Straight, here, last, 0.0, stride);
        } else {
            // At the root with the target still hidden, only its own route or its end can help.
            let at_root = aim == root && here.distance(point) < 0.5 + stride;
            self.alone |= at_root && hub.is_some_and(|hub| hub != target);
            self.outdated |= at_root && self.target != target;
            let wide = traveller.group.zip(hidden).map(|(group, hidden)| {
                let lane = self.lane_in(group, footing, traveller.position, point - here);
                let breadth = group.breadth / ground.map.tile_size;
                footing.widen(here, point, grid.point(hidden), breadth, lane)
            });
            let point = wide.unwrap_or(point);
            self.head_for(Approach::Via, here, point, beyond.max(1e-3), stride);
        }
        if self.outdated && hub.is_none() {
            self.due = traveller.step + 3;
        }
    }

    /// The node whose field leads from `node`: the `goal`, or the nearest to it that is in reach.
    fn choose_root(
        &mut self,
        footing: Footing<'_>,
        node: IVec2,
        goal: IVec2,
        hub: Option<Vec2>,
        target: Vec2,
    ) -> IVec2 {
        let Footing { layer, grid, .. } = footing;
        let (region, sought) = (grid.region(node), hub.unwrap_or(self.target));
        if grid.region(goal) == region && footing.is_near(goal, sought) {
            self.end = None;
            return goal;
        }
        let known = self.end.and_then(|end| grid.node_at(layer, end));
        let root = known
            .filter(|&end| grid.region(end) == region)
            .or_else(|| grid.nearest(sought, Some(region)))
            .unwrap_or(node);
        self.end = Some(grid.point(root));
        self.alone |= hub.is_some_and(|hub| hub != target);
        root
    }

    /// Its lane, which is settled the first time by its side of the group, looking `ahead`.
    fn lane_in<const D: usize>(
        &mut self,
        group: Stream<D>,
        Footing { ground, .. }: Footing<'_>,
        position: Point<D>,
        ahead: Vec2,
    ) -> f32 {
        *self.lane.get_or_insert_with(|| {
            let aside =
                ground.in_tiles(position - group.middle).perp_dot(ahead.normalize_or_zero());
            let lane = 0.5 + aside * ground.map.tile_size / (3.0 * group.spread + 1e-6);
            // One that has strayed since the group was sent takes any lane.
            if (-0.5..1.5).contains(&lane) {
                lane.clamp(0.0, 1.0)
            } else {
                f32::from(self.phase.reverse_bits()) / 255.0
            }
        })
    }

    /// Drops what an edit or a target that has moved makes doubtful.
    fn review(&mut self, footing: Footing<'_>, here: Vec2, target: Vec2) {
        let ground = footing.ground;
        if self.target.distance(target) > 0.25 * here.distance(target) {
            (self.target, self.end, self.outdated) = (target, None, true);
        }
        if self.version != ground.version {
            self.outdated |= (self.version < ground.eased && self.setbacks < MOST_SETBACKS)
                || self.end.is_some()
                || footing.layer.cheapest != footing.layer.dearest;
            let joined = |a: IVec2, b: IVec2| {
                [b, IVec2::new(a.x, b.y), IVec2::new(b.x, a.y)]
                    .into_iter()
                    .all(|node| footing.grid.fits(footing.layer, node))
            };
            let whole = self
                .trail
                .get(self.passed.saturating_sub(1)..)
                .is_some_and(|left| left.windows(2).all(|pair| joined(pair[0].0, pair[1].0)));
            if !whole {
                self.trail = Arc::default();
            }
            (self.version, self.end) = (ground.version, None);
        }
    }

    fn along_trail(
        &mut self,
        footing: Footing<'_>,
        here: Vec2,
        node: IVec2,
        field: Option<&Field>,
    ) -> Option<Glimpse> {
        if let Some(field) = field.filter(|_| self.outdated || self.trail.is_empty()) {
            self.trail = Arc::new(Vec::from_iter(field.descent(node)).into());
            (self.passed, self.outdated) = (0, false);
        }
        // It has cut across the nodes up to its aim, so it rejoins the trail at the nearest in view.
        let nearness = |place: &usize| (self.trail[*place].0 - node).length_squared();
        let aimed = self
            .trail
            .iter()
            .skip(self.passed)
            .position(|&(node, _)| footing.grid.point(node) == self.aim)
            .map_or(self.passed, |ahead| self.passed + ahead);
        let nearest = (self.passed..self.trail.len().min(aimed + 4)).min_by_key(nearness)?;
        let in_view = |place: &usize| {
            self.trail[*place].0 == node
                || footing.layer.is_clear(
                    here,
                    footing.grid.point(self.trail[*place].0),
                    footing.radius * BRUSH,
                )
        };
        let from = if footing.layer.cheapest == footing.layer.dearest {
            [aimed, nearest]
        } else {
            [nearest, aimed]
        };
        let Some(from) = from.into_iter().find(in_view) else {
            self.trail = Arc::default();
            self.passed = 0;
            return None;
        };
        self.passed = nearest.min(from);
        footing.furthest(here, self.trail[from..].iter().copied(), usize::MAX)
    }

    fn head_for(&mut self, approach: Approach, here: Vec2, aim: Vec2, beyond: f32, stride: f32) {
        (self.approach, self.aim, self.beyond) = (approach, aim, beyond);
        // Members of a group look at different places, and so in different steps.
        let part = 0.4 + f32::from(self.phase % 16) / 64.0;
        self.leash = (part * here.distance(aim) - stride).max(if approach == Approach::Straight {
            1.0
        } else {
            0.0
        });
    }
}
