//! Going to a goal and coming to rest there, with which every kind of move ends.

use super::duty::{Duty, Report, Verdict};
use super::senses::Senses;
use super::unit::Unit;
use super::{Giving, Idle};
use crate::agents::Status;
use crate::codec::{cases, record, require};
use crate::groups::Group;
use crate::level::{Sides, Stream};
use crate::math::motion::Turn;
use crate::math::random::mix;
use crate::math::{Point, Real};
use crate::units::EventKind;
use crate::units::messages::{Destination, Finish, Manoeuvre, RouteStatus, Wish};

/// The most beats that a unit waits for the pushing to end, before it reports that it has settled.
const BEATS_TO_SETTLE: f32 = 18.0;

#[derive(Debug, Clone)]
pub(crate) struct Trip<const D: usize> {
    /// Its own goal: its slot, or the nearest place to that where it has room.
    pub goal: Point<D>,
    /// The point that its kind shares a route to.
    pub hub: Point<D>,
    /// How near to a shared goal is near enough, once others are in the way. Zero for a goal of its own.
    pub crowd: f32,
    /// The digest of its group's goal.
    pub party: u32,
    pub phase: Phase,
}

record!([const D: usize] Trip<D> { goal, hub, crowd, party, phase } check |trip| {
    require(trip.crowd.is_finite() && trip.crowd >= 0.0, "its `crowd` is impossible")
});

/// Each phase after the first knows the event that the order will end with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Travelling,
    /// Coming to rest as near to its goal as others let it.
    Settling(EventKind),
    /// Turning to its formation's facing.
    Aligning(EventKind),
    /// Coming to rest, having given up.
    Stopping(EventKind),
}

cases!([] Phase {
    "travelling" => Travelling,
    "settling" => Settling(ending),
    "aligning" => Aligning(ending),
    "stopping" => Stopping(ending),
});

/// A digest of a goal that is never zero, by which units know that they share it.
pub(crate) fn goal_key<const D: usize>(goal: Point<D>) -> u32 {
    goal.0.iter().fold(0, |state, part| mix(state, (part + 0.0).to_bits().into())) as u32 | 1
}

impl<const D: usize> Trip<D> {
    /// A trip for each member of `group` to its slot, moved to where the member has room. `first` is
    /// the point that all make for first, if that is not their slots.
    pub(super) fn for_all(
        giving: &mut Giving<'_, D>,
        group: &mut Group<D>,
        slots: impl IntoIterator<Item = Point<D>>,
        first: Option<Point<D>>,
    ) -> Vec<Self> {
        let Giving { shared, members, .. } = *giving;
        let goal = shared.space.wrapped(group.goal);
        let mut known: Option<([u32; 2], Sides<'_>)> = None;
        let mut trips = Vec::from_iter(members.iter().zip(slots).map(|(member, slot)| {
            let of = [member.kind_number, member.team];
            let sides = |point: Point<D>| shared.level.walls(of[0], of[1]).sides(point.solid());
            let same = known.take().filter(|known| known.0 == of);
            let (_, round_goal) = known.insert(same.unwrap_or_else(|| (of, sides(goal))));
            let from = member.start.solid();
            let hub = if members.len() == 1 {
                round_goal.facing(from)
            } else {
                round_goal.nearest_to(from)
            };
            let own = if slot == goal { hub } else { sides(slot).nearest_to(hub) };
            let [own, hub] =
                [own, hub].map(|place| shared.space.nearest_inside(Point::of_solid(place)));
            Self { goal: own, hub, crowd: 0.0, party: goal_key(goal), phase: Phase::Travelling }
        }));
        group.stream = (members.len() > 1).then(|| stream(giving, goal));
        share_goals(giving, &mut trips, first);
        trips
    }

    /// Where it goes, by way of the route that its group shares to `hub`.
    pub(super) fn destination(
        &self,
        unit: &Unit<'_, D>,
        point: Point<D>,
        hub: Point<D>,
    ) -> Destination<D> {
        Destination {
            stream: unit
                .group
                .and_then(|group| group.stream)
                .map(|stream| Stream { hub, ..stream }),
            top_speed: unit.group.map_or(f32::INFINITY, |group| group.top_speed),
            margin: self.crowd
                + 3.0 * unit.kind.body.radius
                + unit.group.map_or(0.0, |group| group.within),
            crowding: Some(unit.crowding(self.crowd)),
            ..Destination::at(point)
        }
    }

    pub(super) fn go_on_to(&mut self, phase: Phase) -> Verdict<D> {
        self.phase = phase;
        Verdict::NextPhase
    }

    fn review_travel(&mut self, unit: &Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let bearing = report.bearing;
        let ending = |reached| if bearing.unreachable { EventKind::Unreachable } else { reached };
        if self.is_within(unit, bearing) {
            Verdict::End(EventKind::Arrived, Idle::Settled { goal: self.goal, own: false })
        } else if bearing.unreachable && bearing.is_last_leg && unit.is_crowded_out() {
            self.go_on_to(Phase::Settling(EventKind::Unreachable))
        } else if bearing.near_enough
            || (report.stuck && bearing.is_by_its_crowd && bearing.is_open)
        {
            self.go_on_to(Phase::Settling(ending(EventKind::ArrivedNear)))
        } else if report.outcome.done && bearing.unreachable {
            Verdict::End(EventKind::Unreachable, Idle::Settled { goal: self.goal, own: false })
        } else if report.outcome.done {
            self.arrive(unit, EventKind::Arrived, self.crowd == 0.0)
        } else if bearing.remaining < self.crowd && !bearing.guessing && unit.has_more {
            // A group with more to do flows on, and does not file through the one point.
            Verdict::End(ending(EventKind::ArrivedNear), Idle::Resting)
        } else if report.stuck {
            self.go_on_to(Phase::Stopping(ending(EventKind::Stuck)))
        } else {
            Verdict::Continue
        }
    }

    /// Whether it has come as near as its order asks, and not merely to the other side of a wall.
    fn is_within(&self, unit: &Unit<'_, D>, bearing: RouteStatus) -> bool {
        let Some(group) = unit.group.filter(|group| group.within > 0.0) else { return false };
        let is_shared = !group.has_slots() && group.path.is_none();
        let goal = if is_shared { unit.shared.space.wrapped(group.goal) } else { self.goal };
        unit.shared.space.between(unit.position, goal).length() <= group.within
            && (bearing.unreachable || bearing.is_last_leg)
    }

    fn arrive(&mut self, unit: &Unit<'_, D>, ending: EventKind, own: bool) -> Verdict<D> {
        match facing(unit) {
            Some(_) => self.go_on_to(Phase::Aligning(ending)),
            None => Verdict::End(ending, Idle::Settled { goal: self.goal, own }),
        }
    }
}

/// The heading to end with. One that cannot turn on the spot would leave its slot to face about.
fn facing<const D: usize>(unit: &Unit<'_, D>) -> Option<f32> {
    unit.group?.formation.facing.filter(|_| unit.gait.circle() == 0.0 && unit.kind.max_turn > 0.0)
}

impl<const D: usize> Duty<D> for Trip<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, _: &mut Senses<'_, D>) -> Wish<D> {
        match (self.phase, facing(unit)) {
            (Phase::Travelling, _) => Wish::Reach(Destination {
                enough: unit.near_enough(self.crowd),
                finish: Finish::Land(self.goal),
                gathers: self.goal == self.hub
                    && !unit.has_more
                    && unit.group.is_none_or(|group| group.within == 0.0),
                ..self.destination(unit, self.goal, self.hub)
            }),
            (Phase::Aligning(_), Some(heading)) => {
                Wish::Perform(Manoeuvre::Face { heading, turn: Turn::Shortest, left: None })
            }
            (Phase::Aligning(_), None) | (Phase::Settling(_) | Phase::Stopping(_), _) => {
                Wish::Perform(Manoeuvre::Rest)
            }
        }
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let done = report.outcome.done;
        match self.phase {
            Phase::Travelling => self.review_travel(unit, report),
            Phase::Stopping(ending) => Verdict::end_if(done || unit.cannot_rest(), ending),
            Phase::Settling(ending) if unit.cannot_rest() => Verdict::End(ending, Idle::Resting),
            Phase::Settling(ending) => {
                unit.progress.stalled += unit.shared.dt;
                let waited =
                    unit.progress.stalled > (BEATS_TO_SETTLE * unit.kind.body.beat).at_most(60.0);
                // A push takes a while to cross a crowd, so one quiet step there means little.
                let in_crowd = self.crowd > 0.0;
                let at_peace = if in_crowd {
                    unit.is_left_in_peace()
                } else {
                    !unit.status.has(Status::MOVED)
                };
                if done && (waited || at_peace) {
                    self.arrive(unit, ending, false)
                } else {
                    Verdict::Continue
                }
            }
            Phase::Aligning(ending) if done || facing(unit).is_none() => Verdict::End(
                ending,
                Idle::Settled { goal: self.goal, own: ending == EventKind::Arrived },
            ),
            Phase::Aligning(_) => Verdict::Continue,
        }
    }

    fn status(&self) -> Status {
        Status::LED.with(Status::GOING, self.phase == Phase::Travelling)
    }

    fn place(&self) -> Option<Point<D>> {
        Some(self.goal)
    }

    fn crowd(&self) -> Option<f32> {
        (self.phase == Phase::Travelling).then_some(self.crowd)
    }

    fn site(&self) -> u32 {
        match self.phase {
            Phase::Travelling => self.party,
            Phase::Settling(_) | Phase::Aligning(_) => goal_key(self.goal),
            Phase::Stopping(_) => 0,
        }
    }
}

fn stream<const D: usize>(giving: &Giving<'_, D>, hub: Point<D>) -> Stream<D> {
    let radii = giving.members.iter().map(|member| member.kind.body.radius);
    Stream {
        hub,
        breadth: radii.map(|radius| f64::from(radius * radius)).sum::<f64>().sqrt() as f32,
    }
}

/// Tells each body how near it must get to a goal that it shares: within the crowd of all who start
/// nearer, or were sent there earlier since the last step. Each then pushes in until the crowd is
/// round its goal.
fn share_goals<const D: usize>(
    giving: &mut Giving<'_, D>,
    trips: &mut [Trip<D>],
    first: Option<Point<D>>,
) {
    let bodies =
        giving.members.iter().zip(trips).filter(|(member, _)| member.kind.body.radius > 0.0);
    let mut bodies = Vec::from_iter(bodies.map(|(member, trip)| {
        (
            giving.shared.space.between(member.start, first.unwrap_or(trip.goal)).length(),
            member,
            trip,
        )
    }));
    bodies.sort_by(|a, b| a.0.total_cmp(&b.0));
    let shared = bodies.len() > 1 && bodies[0].2.goal == bodies[1].2.goal;
    for (_, member, trip) in bodies {
        let (crowd, joins) = giving.converging.send(member.id, member.kind.body.radius, trip.goal);
        if shared || joins {
            trip.crowd = crowd;
        }
    }
}
