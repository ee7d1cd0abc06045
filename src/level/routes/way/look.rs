//! One look along a route: straight to the end, along a field or a trail, or at nothing yet.

use glam::Vec2;

use super::{Approach, RouteQuery, Way};
use crate::level::footing::Footing;
use crate::level::lattice::{Lattice, Node};
use crate::level::routes::ledger::Key;
use crate::level::routes::shortcut::Shortcut;
use crate::level::routes::{Request, Routes};

/// The furthest along a group's field that a unit looks, in nodes.
const HORIZON: usize = 81;

/// The steps between two looks of a group's member whose field is being renewed.
const WAIT_FOR_RENEWAL: u64 = 16;

/// The most cells for which a unit among obstacles goes nearly all the way to its aim before it looks.
const BOLDEST: f32 = 16.0;

/// What one look works with.
struct Look<'a> {
    footing: &'a Footing<'a>,
    lattice: &'a Lattice,
    traveller: &'a RouteQuery<'a>,
    /// The unit's own node.
    node: Node,
    /// The point that it shares a field to, if it does.
    hub: Option<Vec2>,
}

impl Way {
    pub(super) fn look(
        &mut self,
        footing: &Footing<'_>,
        routes: &Routes,
        traveller: &RouteQuery<'_>,
        requests: &mut Vec<Request>,
    ) {
        let RouteQuery { position: here, target, choices, hub, .. } = *traveller;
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

    /// Whether there is no use in trying the straight line again.
    fn knows_it_is_hidden(&self, footing: &Footing<'_>, traveller: &RouteQuery<'_>) -> bool {
        let RouteQuery { position: here, target, hub, .. } = *traveller;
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

    /// How far it can go straight along its field or its trail. It asks for what it lacks.
    fn read_field(
        &mut self,
        look: &Look<'_>,
        routes: &Routes,
        requests: &mut Vec<Request>,
    ) -> Option<Shortcut> {
        let Look { footing, lattice, traveller, node, hub } = *look;
        let RouteQuery { position: here, step, .. } = *traveller;
        let choices = reachable_choices(look);
        let mut roots = choices.iter().map(|(_, root)| *root);
        let root = roots.next().unwrap_or_else(|| self.choose_root(look));
        let key = Key::new(footing.footprint, root, roots);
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
                self.backoff.tempt(step);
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
        let RouteQuery { position: here, target, stride, step, .. } = *look.traveller;
        let was_waiting = self.approach == Approach::Unknown && self.aim == target;
        if self.approach != Approach::Via
            || here.distance(self.aim) < 2.0 * stride
            || !look.footing.walls.passes(here, self.aim)
        {
            (self.approach, self.aim, self.beyond) = (Approach::Unknown, target, 0.0);
        }
        self.due = step + if look.hub.is_some() || was_waiting { 4 } else { 1 };
    }

    fn take_aim(&mut self, look: &Look<'_>, Shortcut { node, cost, .. }: Shortcut) {
        let Look { footing, traveller, hub, .. } = *look;
        let RouteQuery { position: here, target, stride, .. } = *traveller;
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
        traveller: &RouteQuery<'_>,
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
