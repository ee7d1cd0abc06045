//! How one unit follows a field: it makes for the furthest point of its route that it can go
//! straight to, and looks again before it gets there.

use glam::Vec2;

use super::ledger::Key;
use super::shortcut::Glimpse;
use super::stream::FURTHEST;
use super::trail::{Trail, Wariness};
use super::{Request, Routes};
use crate::codec::{cases, check_count, record, require};
use crate::level::footing::Footing;
use crate::level::lattice::{Lattice, Node};

/// The furthest along a group's field that a unit looks, in nodes.
const HORIZON: usize = 81;

/// The most steps between two looks, and the same for a unit that is against a wall.
const LONGEST_WAIT: [u64; 2] = [120, 20];

/// The steps between two looks of a group's member whose field is being renewed.
const WAIT_FOR_RENEWAL: u64 = 16;

/// The steps between two looks of a unit that has lost its route in a nook.
const WAIT_IN_A_NOOK: u64 = 4;

/// The most cells for which a unit among obstacles goes nearly all the way to its aim before it looks.
const BOLDEST: f32 = 16.0;

/// On a route that is no longer than this many times the straight line, no opening saves much.
const DIRECT: f32 = 1.1;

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

/// Who is asking the way.
#[derive(Clone, Copy)]
pub(crate) struct Traveller<'a> {
    pub position: Vec2,
    pub target: Vec2,
    /// If any of several places will do, all of them. The target is the one that it has in mind.
    pub choices: &'a [Vec2],
    /// The point that its group shares a route to.
    pub hub: Option<Vec2>,
    /// The length of a step at full speed.
    pub stride: f32,
    pub step: u64,
}

impl Traveller<'_> {
    /// The distance to the nearest place that will do, as the crow flies.
    fn least_left(&self) -> f32 {
        let distances = self.choices.iter().map(|choice| choice.distance(self.position));
        distances.fold(self.target.distance(self.position), f32::min)
    }
}

/// One unit's route.
#[derive(Debug, Clone, Default)]
pub(crate) struct Way {
    pub approach: Approach,
    /// The point to make for, and the length of the route from there on.
    pub aim: Vec2,
    pub beyond: f32,
    /// The target that it was planned for. At first it is infinitely far from any.
    target: Vec2,
    /// The nearest that it can get, if it cannot reach that.
    pub end: Option<Vec2>,
    /// The place among its choices of one that is sooner than its target.
    pub sooner: Option<u32>,
    /// It looks again in this step, or once it is further than `leash` from `origin`.
    due: u64,
    origin: Vec2,
    leash: f32,
    /// Spreads a group's looks over several steps.
    phase: u8,
    /// The point that it shares a field to. It keeps that while its group's is near it.
    hub: Option<Vec2>,
    /// Whether it was planned for an earlier order.
    is_inherited: bool,
    /// That of the level when it last looked.
    version: u32,
    /// Whether it has left its group's field, for a trail of its own.
    alone: bool,
    trail: Trail,
    /// The length of its last route, while it waits for the next.
    promised: f32,
    wariness: Wariness,
}

record!([] Way {
    approach, aim, beyond, target, end, sooner, due, origin, leash, phase, hub, is_inherited, version, alone,
    trail, promised, wariness,
} check |way| {
    let target = Some(way.target).filter(|&target| target != Vec2::INFINITY);
    let mut points = [way.aim, way.origin].into_iter().chain(way.end).chain(way.hub).chain(target);
    require(points.all(|point| point.abs().max_element() < FURTHEST), "a point is too far off")?;
    require((0.0..FURTHEST).contains(&way.beyond) && way.leash >= 0.0, "a length is impossible")?;
    check_count(way.due)
});

/// What one look works with.
struct Look<'a> {
    footing: &'a Footing<'a>,
    lattice: &'a Lattice,
    traveller: &'a Traveller<'a>,
    /// The unit's own node.
    node: Node,
    /// The point that it shares a field to, if it does.
    hub: Option<Vec2>,
}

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

    /// Keeps it for a new order, which may lead to nearly the same place.
    pub fn inherit(&mut self) {
        (self.is_inherited, self.due) = (true, 0);
    }

    /// Whether it was planned for an earlier order, and is of no use on the way to `target`. It says
    /// so once.
    #[inline]
    pub fn is_astray<'a>(
        &mut self,
        here: Vec2,
        target: Vec2,
        footing: impl FnOnce() -> Option<Footing<'a>>,
    ) -> bool {
        std::mem::take(&mut self.is_inherited)
            && self.target != target
            && (self.end.is_some() || !leads_as_well(self.target, target, here, footing().as_ref()))
    }

    /// Whether it knows which of its choices is soonest.
    pub fn has_chosen(&self) -> bool {
        self.approach != Approach::Unknown && self.sooner.is_none()
    }

    pub fn is_alone(&self) -> bool {
        self.alone
    }

    /// The distance and the steps that a unit at `position` may go before it looks again.
    pub fn slack(&self, position: Vec2, step: u64) -> (f32, u32) {
        (self.leash - position.distance(self.origin), self.due.saturating_sub(step + 1) as u32)
    }

    /// Whether a unit `here` should look again, on a level of this `version`.
    #[inline]
    pub fn is_due(&mut self, version: u32, here: Vec2, step: u64) -> bool {
        if self.version != version {
            self.due = self.due.min(step + u64::from(self.phase % 4));
        }
        step >= self.due || here.distance_squared(self.origin) >= self.leash * self.leash * 0.8
    }

    /// Looks again. Returns whether it has a new route, whose length has no bearing on the old.
    #[inline(never)]
    pub fn update(
        &mut self,
        footing: &Footing<'_>,
        routes: &Routes,
        traveller: &Traveller<'_>,
        requests: &mut Vec<Request>,
    ) -> bool {
        let Traveller { position: here, step, .. } = *traveller;
        let will_do = |old: &Vec2| traveller.hub.is_some_and(|new| is_near(*old, new, here));
        self.hub = self.hub.filter(will_do).or(traveller.hub);
        let traveller = &Traveller { hub: self.hub, ..*traveller };
        let last_look = std::mem::replace(&mut self.origin, here);
        self.leash = f32::INFINITY;
        self.due = step + LONGEST_WAIT[0] - u64::from(self.phase % 32);
        let was_known = self.approach != Approach::Unknown;
        let old = if was_known { self.left_from(here) } else { self.promised };
        let from_there = self.left_from(last_look);
        let was_in_reach = self.knows_it_is_in_reach(footing, traveller);
        self.look(footing, routes, traveller, requests);
        if was_in_reach && self.end.is_some() {
            // Nothing has changed, so it has only been pushed into a nook that the lattice does not
            // lead out of. It goes back the way it came.
            (self.end, self.origin, self.leash) = (None, last_look, f32::INFINITY);
            (self.approach, self.aim, self.beyond) = (Approach::Via, last_look, from_there);
            (self.due, self.trail) = (step + WAIT_IN_A_NOOK, Trail::default());
            return false;
        }
        if self.approach == Approach::Unknown {
            self.promised = old;
            return false;
        }
        let longer = self.left_from(here) > old * 1.15 + 4.0 * footing.cell();
        if longer && self.wariness.has_seen_an_edit {
            self.wariness.set_back(step);
        }
        self.alone |= self.wariness.has_learnt();
        !was_known || longer
    }

    fn left_from(&self, here: Vec2) -> f32 {
        here.distance(self.aim) + self.beyond
    }

    fn look(
        &mut self,
        footing: &Footing<'_>,
        routes: &Routes,
        traveller: &Traveller<'_>,
        requests: &mut Vec<Request>,
    ) {
        let Traveller { position: here, target, choices, hub, .. } = *traveller;
        let is_hidden = self.knows_it_is_hidden(footing, traveller);
        self.review(footing, traveller);
        let is_chosen = !self.trail.outdated || here.distance(target) <= traveller.least_left();
        let cost = here.distance(target) * footing.costs.cheapest as f32;
        if !is_hidden && is_chosen && footing.is_shortcut(here, target, cost) {
            self.end = None;
            return self.head_for(footing, traveller, Approach::Straight, target, 0.0);
        }

        let lattice = footing.lattice();
        let Some(node) = lattice.node_at(&footing.walls, here) else {
            self.end = Some(here);
            return self.head_for(footing, traveller, Approach::Straight, here, 0.0);
        };
        let hub = hub.filter(|_| !self.alone && choices.is_empty());
        let look = Look { footing, lattice: &lattice, traveller, node, hub };
        match self.read_field(&look, routes, requests) {
            Some(glimpse) => self.take_aim(&look, glimpse),
            None => self.wait(&look),
        }
    }

    /// Whether it is on a route to its very target, and nothing has changed since it last looked.
    fn knows_it_is_in_reach(&self, footing: &Footing<'_>, traveller: &Traveller<'_>) -> bool {
        let Traveller { target, hub, .. } = *traveller;
        let has_own_route = !self.trail.outdated && (hub.is_none() || self.trail.root().is_some());
        (self.approach, self.end, self.version, self.target)
            == (Approach::Via, None, footing.version, target)
            && (has_own_route || hub == Some(target))
    }

    /// Whether there is no use in trying the straight line again.
    fn knows_it_is_hidden(&self, footing: &Footing<'_>, traveller: &Traveller<'_>) -> bool {
        let Traveller { position: here, target, hub, .. } = *traveller;
        self.version == footing.version
            && match self.approach {
                Approach::Unknown => self.target == target,
                Approach::Via => {
                    hub == Some(target)
                        && self.left_from(here)
                            > 1.2 * here.distance(target) + 20.0 * footing.cell()
                }
                Approach::Straight => false,
            }
    }

    /// Drops what an edit or a target that has moved makes doubtful.
    fn review(&mut self, footing: &Footing<'_>, traveller: &Traveller<'_>) {
        let Traveller { position: here, target, step, .. } = *traveller;
        if self.target == Vec2::INFINITY {
            self.version = footing.version;
        }
        if !is_near(self.target, target, here) {
            (self.target, self.end, self.trail.outdated) = (target, None, true);
        }
        if self.version != footing.version {
            self.wariness.has_seen_an_edit = true;
            if self.version < footing.eased || !footing.costs.is_even() {
                self.wariness.tempt(step);
            }
            self.trail.outdated |= self.end.is_some() || self.trail.is_cut(footing);
            (self.version, self.end) = (footing.version, None);
        }
        if self.wariness.gives_in(step) {
            self.trail.outdated |=
                !footing.costs.is_even() || self.left_from(here) > DIRECT * traveller.least_left();
        }
    }

    /// How far it can go straight along its field or its trail. It asks for what it lacks.
    fn read_field(
        &mut self,
        look: &Look<'_>,
        routes: &Routes,
        requests: &mut Vec<Request>,
    ) -> Option<Glimpse> {
        let Look { footing, lattice, traveller, node, hub } = *look;
        let Traveller { position: here, step, .. } = *traveller;
        let choices = reachable_choices(look);
        let mut roots = choices.iter().map(|(_, root)| root.to_array());
        let root = roots.next().unwrap_or_else(|| self.choose_root(look).to_array());
        let key = Key { footprint: footing.footprint, root, other_roots: roots.collect() };
        // A lone unit may have walked on a little, since it asked for the way from where it was.
        let starts =
            || std::iter::once(node).chain(lattice.neighbours(node).filter(|_| hub.is_none()));
        let (search, start) = routes
            .search_for(&key)
            .and_then(|search| {
                Some((search, starts().find(|&start| search.field.settled(start).is_some())?))
            })
            .unzip();
        let found = if hub.is_some() {
            search.and_then(|search| {
                footing.furthest(here, search.field.descent(node).take(HORIZON), 4)
            })
        } else {
            if search
                .zip(start)
                .is_some_and(|(search, start)| self.trail.renew(footing, search, start))
            {
                self.wariness.tempt(step);
            }
            self.trail.follow(footing, here, node, self.aim)
        };
        let leading_there = || choices.iter().filter(|(_, root)| Some(*root) == self.trail.root());
        if !leading_there().any(|&(place, _)| traveller.choices[place] == traveller.target) {
            self.sooner = leading_there().next().map(|&(place, _)| place as u32);
        }
        if hub.is_some() || found.is_none() || self.trail.outdated {
            let wanted = search.is_none_or(|search| search.is_stale).then_some(node.into());
            let shared = hub.is_some() || (traveller.hub.is_some() && !choices.is_empty());
            // Units near each other mostly ask the same.
            let request = Request { key, of: footing.of, wanted, shared };
            if !requests.iter().rev().take(4).any(|other| *other == request) {
                requests.push(request);
            }
            if wanted.is_some() || hub.is_none() {
                self.due = step + if hub.is_some() { WAIT_FOR_RENEWAL } else { 3 };
            }
        }
        found
    }

    /// The node whose field leads from its own: that of its goal, or of the nearest place in reach.
    fn choose_root(&mut self, look: &Look<'_>) -> Node {
        let Look { footing, lattice, traveller, node, hub } = *look;
        let (region, sought) = (lattice.region(node), hub.unwrap_or(self.target));
        let in_reach = |point| {
            lattice.node_at(&footing.walls, point).filter(|&at| lattice.region(at) == region)
        };
        if self.end.is_none()
            && let Some(goal) = in_reach(sought)
        {
            return goal;
        }
        self.alone |= hub.is_some_and(|hub| hub != traveller.target);
        let known = self.end.filter(|&end| in_reach(end).is_some());
        let end = known.unwrap_or_else(|| {
            let sides = region.map_or_else(Vec::new, |region| lattice.nearest_in(region, sought));
            let own_side =
                sides.into_iter().min_by_key(|side| side.distance(traveller.position).to_bits());
            let side = own_side.unwrap_or(traveller.position);
            footing.walls.close_in(side, sought, footing.cell())
        });
        self.end = Some(end).filter(|_| in_reach(sought).is_none());
        in_reach(self.end.unwrap_or(sought)).unwrap_or(node)
    }

    /// Keeps to its last aim while it waits for a route, or else makes for its target.
    fn wait(&mut self, look: &Look<'_>) {
        let Traveller { position: here, target, stride, step, .. } = *look.traveller;
        let was_waiting = self.approach == Approach::Unknown && self.aim == target;
        if self.approach != Approach::Via
            || here.distance(self.aim) < 2.0 * stride
            || !look.footing.walls.passes(here, self.aim)
        {
            (self.approach, self.aim, self.beyond) = (Approach::Unknown, target, 0.0);
        }
        self.due = step + if look.hub.is_some() || was_waiting { 4 } else { 1 };
    }

    fn take_aim(&mut self, look: &Look<'_>, Glimpse { node, cost, .. }: Glimpse) {
        let Look { footing, traveller, hub, .. } = *look;
        let Traveller { position: here, target, stride, .. } = *traveller;
        let (point, last) = (footing.frame.point(node), self.end.unwrap_or(target));
        let beyond =
            (footing.length_of(cost) / footing.costs.dearest as f32).max(point.distance(last));
        let has_own_slot = hub.is_some_and(|hub| hub != target);
        self.alone |= has_own_slot
            && here.distance(point) + beyond
                < 2.0 * (hub.unwrap_or(target).distance(target) + footing.cell());
        let at_root = cost == 0 && here.distance(point) < 0.5 * footing.cell() + stride;
        // A goal in a nook may show only from the very root, which a long stride steps over.
        let is_in_view =
            || footing.walls.passes(here, last) || (at_root && footing.walls.passes(point, last));
        if cost == 0 && self.sooner.is_none() && is_in_view() {
            let Footing { costs, frame, .. } = *footing;
            let by_the_root =
                || costs.along(frame, here, point) + frame.cell * costs.dearest as f32;
            if at_root || costs.is_even() || costs.along(frame, here, last) <= by_the_root() {
                return self.head_for(footing, traveller, Approach::Straight, last, 0.0);
            }
        }
        // At the root with the target still hidden, only its own route or its end can help.
        self.alone |= at_root && has_own_slot;
        self.trail.outdated |= at_root && self.target != target;
        self.target = if self.trail.outdated && at_root { target } else { self.target };
        self.head_for(footing, traveller, Approach::Via, point, beyond.max(1e-3 * footing.cell()));
    }

    fn head_for(
        &mut self,
        footing: &Footing<'_>,
        traveller: &Traveller<'_>,
        approach: Approach,
        aim: Vec2,
        beyond: f32,
    ) {
        (self.approach, self.aim, self.beyond) = (approach, aim, beyond);
        // Members of a group look at different places, and so in different steps.
        let part = 0.4 + f32::from(self.phase % 16) / 64.0;
        let (distance, cell) = (traveller.position.distance(aim), footing.cell());
        // Among obstacles every aim is near, and looking as soon would cost more than it gains.
        let bold = footing.walls.solids.map_or(0.0, |_| (distance - cell).min(BOLDEST * cell));
        let least = if approach == Approach::Straight { cell } else { 0.0 };
        self.leash = ((part * distance).max(bold) - traveller.stride).max(least);
    }
}

/// The place and the node of each of a traveller's choices that it can reach.
fn reachable_choices(
    &Look { footing, lattice, traveller, node, .. }: &Look<'_>,
) -> Vec<(usize, Node)> {
    let nodes = traveller.choices.iter().map(|&choice| lattice.node_at(&footing.walls, choice));
    let nodes = nodes.enumerate().filter_map(|(place, root)| Some((place, root?)));
    nodes.filter(|&(_, root)| lattice.region(root) == lattice.region(node)).collect()
}

/// Whether a route to the `old` point is as good as one to the `new`, for one who is `here`.
pub(crate) fn is_near(old: Vec2, new: Vec2, here: Vec2) -> bool {
    old.distance(new) <= 0.25 * here.distance(new)
}

/// The same, where no wall may part the two.
pub(crate) fn leads_as_well(old: Vec2, new: Vec2, here: Vec2, footing: Option<&Footing<'_>>) -> bool {
    is_near(old, new, here) && footing.is_none_or(|footing| footing.passes(old, new))
}
