//! How one unit follows a field: it makes for the furthest point of its route that it can go
//! straight to, and looks again before it gets there.

use glam::{IVec2, Vec2};

use super::field::{Field, Metric};
use super::layer::floor;
use super::{Footing, Request, Routes};
use crate::math::Point;

/// The furthest along a group's field that a unit looks, in nodes.
const HORIZON: usize = 256;

/// The most steps between two looks.
const LONGEST_WAIT: f32 = 60.0;

/// A unit sees past a wall that it would only brush.
const BRUSH: f32 = 0.9;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Course {
    /// It has no route yet, and makes for its target meanwhile.
    #[default]
    Unknown,
    /// It can go straight to the end.
    Straight,
    /// It makes for a point on the way.
    Via,
}

/// Who is asking the way.
#[derive(Clone, Copy)]
pub(crate) struct Traveller<const D: usize> {
    pub position: Point<D>,
    pub target: Point<D>,
    /// The point that its whole group is making for, if it has one.
    pub hub: Option<Point<D>>,
    /// The length of a step at full speed.
    pub stride: f32,
    /// Spreads a group's looks over several steps.
    pub phase: u8,
}

/// One unit's route, in tiles.
#[derive(Debug, Clone, Default)]
pub(crate) struct Way {
    pub course: Course,
    aim: Vec2,
    beyond: f32,
    /// The target that it was planned for.
    target: Vec2,
    /// The nearest that it can get, if it cannot reach that.
    end: Option<Vec2>,
    /// Steps until it looks again.
    countdown: u8,
    version: u32,
    /// Whether it has left its group's field, to make for its own slot.
    alone: bool,
    /// A lone unit's copy of its route: the nodes, each with the cost from there on.
    trail: Vec<(IVec2, u32)>,
    passed: usize,
    /// Whether there may now be a better route than the trail.
    outdated: bool,
}

impl Way {
    pub fn new(phase: u8, in_group: bool) -> Self {
        Self {
            countdown: if in_group { phase % 3 } else { 0 },
            target: Vec2::NAN,
            ..Self::default()
        }
    }

    /// Has it look again soon, because it has met a wall.
    pub fn hurry(&mut self) {
        self.countdown = self.countdown.min(8);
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

    /// Numbers that differ when two ways do.
    pub fn digest(&self) -> [f32; 6] {
        [
            self.aim.x,
            self.aim.y,
            self.beyond,
            self.countdown.into(),
            (self.course as u8).into(),
            self.passed as f32,
        ]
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
            self.countdown = self.countdown.min(traveller.phase % 4);
        }
        if self.countdown > 0 {
            self.countdown -= 1;
            return false;
        }
        let before = (self.course == Course::Unknown, self.version, self.aim, self.beyond);
        self.look(footing, routes, traveller, requests);
        let here = footing.ground.in_tiles(traveller.position);
        let longer =
            here.distance(self.aim) + self.beyond > here.distance(before.2) + before.3 + 4.0;
        (before.0 && self.course != Course::Unknown) || (before.1 != self.version && longer)
    }

    #[inline(never)]
    fn look<const D: usize>(
        &mut self,
        footing: Footing<'_>,
        routes: &Routes,
        traveller: Traveller<D>,
        requests: &mut Vec<Request>,
    ) {
        let Footing { ground, layer, mesh, .. } = footing;
        let (here, target) =
            (ground.in_tiles(traveller.position), ground.in_tiles(traveller.target));
        let stride = traveller.stride / ground.map.tile_size;
        let waiting = self.course == Course::Unknown
            && self.target == target
            && self.version == ground.version;
        self.review(footing, here, target);
        if !waiting
            && footing.is_shortcut(here, target, here.distance(target) * f32::from(layer.cheapest))
        {
            self.end = None;
            return self.head_for(Course::Straight, here, target, 0.0, stride);
        }

        let hub = traveller.hub.filter(|_| !self.alone).map(|hub| ground.in_tiles(hub));
        let (Some(node), Some(goal)) =
            (mesh.node_at(layer, here), mesh.node_at(layer, hub.unwrap_or(self.target)))
        else {
            self.end = Some(here);
            return self.head_for(Course::Straight, here, here, 0.0, stride);
        };
        let (region, mut root) = (mesh.region(node), goal);
        if mesh.region(goal) != region || !footing.is_near(goal, hub.unwrap_or(self.target)) {
            let known = self
                .end
                .and_then(|end| mesh.node_at(layer, end))
                .filter(|&end| mesh.region(end) == region);
            root = known
                .or_else(|| mesh.nearest(hub.unwrap_or(self.target), Some(region)))
                .unwrap_or(node);
            self.end = Some(mesh.point(root));
            self.alone |= hub.is_some_and(|hub| hub != target);
        } else {
            self.end = None;
        }

        let key = (footing.number, root.into());
        let field = routes.field(key).filter(|field| field.settled(node).is_some());
        let found = match hub {
            Some(_) => field
                .and_then(|field| footing.furthest(here, field.descent(node).take(HORIZON), 4))
                .map(|(_, seen)| seen),
            None => self.along_trail(footing, here, node, field),
        };
        if hub.is_some() || found.is_none() || self.outdated {
            requests.push(Request {
                key,
                wanted: field.is_none().then_some(node.into()),
                shared: hub.is_some(),
            });
        }
        let Some((aim, cost)) = found else {
            if self.course != Course::Via
                || here.distance(self.aim) < 2.0 * stride
                || !layer.is_clear(here, self.aim, footing.radius * BRUSH)
            {
                (self.course, self.aim, self.beyond) = (Course::Unknown, target, 0.0);
            }
            self.countdown = if hub.is_some() { 3 } else { 1 };
            return;
        };

        let (point, last) = (mesh.point(aim), self.end.unwrap_or(target));
        let beyond = (cost as f32 / (Metric::COARSE.straight * u32::from(layer.dearest)) as f32)
            .max(point.distance(last));
        self.alone |= hub.is_some_and(|hub| {
            hub != target && here.distance(point) + beyond < 2.0 * hub.distance(target) + 2.0
        });
        if aim == root
            && footing.is_near(root, last)
            && layer.is_clear(here, last, footing.radius * BRUSH)
        {
            self.head_for(Course::Straight, here, last, 0.0, stride);
        } else {
            // At the root with the target still hidden, only its own route or its end can help.
            let at_root = aim == root && here.distance(point) < 0.5 + stride;
            self.alone |= at_root && hub.is_some_and(|hub| hub != target);
            self.outdated |= at_root && self.target != target;
            self.head_for(Course::Via, here, point, beyond.max(1e-3), stride);
        }
        if self.outdated {
            self.countdown = self.countdown.min(3);
        }
    }

    /// Drops what an edit or a target that has moved makes doubtful.
    fn review(&mut self, footing: Footing<'_>, here: Vec2, target: Vec2) {
        let ground = footing.ground;
        if self.target.is_nan() || self.target.distance(target) > 0.25 * here.distance(target) {
            (self.target, self.end, self.outdated) = (target, None, true);
        }
        if self.version != ground.version {
            self.outdated |= self.version < ground.eased
                || self.end.is_some()
                || footing.layer.cheapest != footing.layer.dearest;
            let joined = |a: IVec2, b: IVec2| {
                [b, IVec2::new(a.x, b.y), IVec2::new(b.x, a.y)]
                    .into_iter()
                    .all(|node| footing.mesh.fits(footing.layer, node))
            };
            let whole = self
                .trail
                .get(self.passed.saturating_sub(1)..)
                .is_some_and(|left| left.windows(2).all(|pair| joined(pair[0].0, pair[1].0)));
            if !whole {
                self.trail.clear();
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
    ) -> Option<(IVec2, u32)> {
        if let Some(field) = field.filter(|_| self.outdated || self.trail.is_empty()) {
            (self.trail, self.passed, self.outdated) = (field.descent(node).collect(), 0, false);
        }
        // It has cut across the nodes up to its aim, so it rejoins the trail at the nearest in view.
        let nearness = |place: &usize| (self.trail[*place].0 - node).length_squared();
        let aimed = self
            .trail
            .iter()
            .skip(self.passed)
            .position(|&(node, _)| footing.mesh.point(node) == self.aim)
            .map_or(self.passed, |ahead| self.passed + ahead);
        let nearest = (self.passed..self.trail.len().min(aimed + 4)).min_by_key(nearness)?;
        let in_view = |place: &usize| {
            self.trail[*place].0 == node
                || footing.layer.is_clear(
                    here,
                    footing.mesh.point(self.trail[*place].0),
                    footing.radius * BRUSH,
                )
        };
        let from = if footing.layer.cheapest == footing.layer.dearest {
            [aimed, nearest]
        } else {
            [nearest, aimed]
        };
        let Some(from) = from.into_iter().find(in_view) else {
            self.trail.clear();
            self.passed = 0;
            return None;
        };
        self.passed = nearest.min(from);
        footing.furthest(here, self.trail[from..].iter().copied(), usize::MAX).map(|(_, seen)| seen)
    }

    fn head_for(&mut self, course: Course, here: Vec2, aim: Vec2, beyond: f32, stride: f32) {
        (self.course, self.aim, self.beyond) = (course, aim, beyond);
        let steps = 0.4 * here.distance(aim) / stride.max(1e-9) - 1.0;
        self.countdown =
            floor(steps.min(LONGEST_WAIT)).max(if course == Course::Straight { 4 } else { 0 })
                as u8;
    }
}

impl Footing<'_> {
    /// Whether a body can go straight from one point to another, for no more than `cost`.
    fn is_shortcut(self, from: Vec2, to: Vec2, cost: f32) -> bool {
        let layer = self.layer;
        layer.is_clear(from, to, self.radius * BRUSH)
            && (layer.cheapest == layer.dearest || layer.cost_along(from, to) <= cost * 1.001)
    }

    /// Whether a body can step from a node to a point beside it.
    fn is_near(self, node: IVec2, point: Vec2) -> bool {
        let from = self.mesh.point(node);
        from.distance(point) < self.radius + 1.5
            && self.layer.is_clear(from, point, self.radius * BRUSH)
    }

    /// The furthest node of a route that can be reached straight from `here`, and its place. It
    /// doubles its reach until it fails, then halves the gap until it is within one part in `fineness`.
    pub(super) fn furthest(
        self,
        here: Vec2,
        mut route: impl Iterator<Item = (IVec2, u32)>,
        fineness: usize,
    ) -> Option<(usize, (IVec2, u32))> {
        let mut nodes = Vec::with_capacity(64);
        nodes.push(route.next()?);
        let (first, start) = nodes[0];
        let lead_in = here.distance(self.mesh.point(first)) * f32::from(self.layer.cost.get(first));
        let in_reach = |(node, cost): (IVec2, u32)| {
            let saved = start.wrapping_sub(cost) as f32 / Metric::COARSE.straight as f32;
            self.is_shortcut(here, self.mesh.point(node), saved * 1.02 + lead_in)
        };
        let (mut good, mut bad) = (0, None);
        while bad.is_none() {
            nodes.extend(route.by_ref().take((nodes.len() * 2).max(8)));
            match nodes.len() - 1 {
                last if last == good => break,
                last if in_reach(nodes[last]) => good = last,
                last => bad = Some(last),
            }
        }
        while let Some(far) = bad.filter(|far| far - good > (good / fineness).max(1)) {
            let middle = (good + far) / 2;
            if in_reach(nodes[middle]) { good = middle } else { bad = Some(middle) }
        }
        // From its own node, the next is always in reach.
        if good == 0 && nodes.len() > 1 && here.distance(self.mesh.point(first)) < 0.75 {
            good = 1;
        }
        Some((good, nodes[good]))
    }
}
