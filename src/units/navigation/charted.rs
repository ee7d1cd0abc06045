//! How one unit joins a flow, and goes by its chart.

use glam::Vec2;

use super::wayfinder::{Wayfinder, is_by_its_slot};
use crate::flows::{Errand, Flow, FlowRequest, Reading};
use crate::level::{Footing, Way};
use crate::math::random::mix;
use crate::math::{Point, Real};
use crate::units::messages::{Destination, Felt, Leg};

/// Against a body that stands, a unit settles within this many radii of free ground.
const BESIDE: f32 = 3.0;

/// It also settles after these beats without getting on, anywhere on its crowd's ground, or beside that.
const BEATS_TO_SETTLE_AT_HOME: f32 = 3.0;
const BEATS_TO_SETTLE_BESIDE: f32 = 12.0;

/// How far along a reading a unit with this `stride` puts its aim.
#[inline]
pub(super) fn look_ahead(reading: Reading, stride: f32) -> f32 {
    4.0 * reading.grain + 2.0 * stride
}

/// Whether it may have to stop at any step. On the ground of a vast crowd, it may still have far to go.
#[inline]
pub(super) fn is_eventful(reading: Reading) -> bool {
    reading.yields || (reading.is_home && reading.left < 24.0 * reading.grain)
}

impl<'a, const D: usize> Wayfinder<'a, '_, D> {
    /// Joins the flow that it needs, if any. Returns that and what its chart says, if it should go
    /// by it.
    #[inline]
    pub(super) fn read_chart(
        &mut self,
        destination: &Destination<D>,
        leg: &Leg<D>,
        calls: &mut Vec<FlowRequest>,
    ) -> Option<(&'a Flow, Reading)> {
        let (shared, last) = (self.job.shared, std::mem::take(&mut self.own.flow[self.row]));
        let can_have_one = D == 2
            && !shared.space.wraps()
            && self.kind.body.radius > 0.0
            && self.kind.min_speed == 0.0;
        let crowding = destination.crowding.filter(|_| can_have_one)?;
        let is_near_enough =
            leg.distance < destination.enough && destination.enough < f32::INFINITY;
        let may_want_one =
            crowding.is_obstructed || (destination.stream.is_some() && !shared.flows.is_empty());
        if last == 0 && !crowding.is_one_of_many && (!may_want_one || is_near_enough) {
            return None;
        }
        let footing = self.footing();
        let (id, errand) = self.errand(destination, footing.as_ref(), last)?;
        self.own.flow[self.row] = id;

        let here = self.position.xy();
        let flow = shared.flows.get(id).or_else(|| {
            let old = shared
                .flows
                .get(last)
                .filter(|old| old.serves(here, errand.goal, footing.as_ref()));
            let call = FlowRequest { id, errand, last: old.map_or(0, |_| last) };
            calls.extend(Some(call).filter(|call| calls.last() != Some(call)));
            old
        })?;
        let reading = flow.read(here, || footing)?;
        // The last stretch to an exact point is left to its own route.
        let stopping = self.speed * self.speed / (2.0 * self.kind.max_brake) + self.stride(leg);
        // By a wall, the chart may end a cell from that point.
        let is_beside = |footing: Footing<'_>| {
            here.distance(errand.goal) < 1.5 * footing.cell() && footing.passes(here, errand.goal)
        };
        let has_far_to_go = reading.left > stopping + 2.0 * (reading.grain + self.gait.circle())
            && !footing.is_some_and(is_beside);
        let leads_on = reading.direction != Vec2::ZERO && (flow.is_gathering() || has_far_to_go);
        (leads_on || reading.is_home || reading.yields).then_some((flow, reading))
    }

    /// The flow for it to follow, after the `last`: its group's or, if it is obstructed on the way
    /// to a point of its own, one to that.
    fn errand(
        &self,
        destination: &Destination<D>,
        footing: Option<&Footing<'_>>,
        last: u32,
    ) -> Option<(u32, Errand)> {
        let (crowding, way) = (destination.crowding?, self.own.way[self.row].as_deref());
        if destination.choices.is_some() && last == 0 && !way.is_some_and(Way::has_chosen) {
            return None;
        }
        let (body, point) = (&self.kind.body, destination.point.xy());
        let of = [self.job.kinds[self.row], self.job.teams[self.row]];
        let walls = footing.map_or(body.radius.to_bits().into(), Footing::footprint);
        let likeness = [self.kind.max_speed.to_bits(), body.status.0, of[1]];
        let likeness = likeness.into_iter().fold(walls, |state, part| mix(state, part.into()));
        let mut own = Errand { goal: point, gathers: destination.gathers, of, radius: body.radius };
        // One on its own makes for the very point, until it meets a crowd that has gathered there.
        own.gathers &=
            crowding.is_one_of_many || self.felt.has(Felt::AT_CROWD) || last == own.id(likeness);

        let stream = destination.stream.filter(|_| destination.choices.is_none());
        let hub = stream.map_or(point, |stream| stream.hub.xy());
        let has_left_the_others = last == own.id(likeness)
            || way.is_some_and(|way| way.alone)
            || is_by_its_slot(self.position.xy(), point, hub, body.radius);
        let (errand, is_wanted) = match hub == point || !has_left_the_others {
            true => (
                Errand { goal: hub, gathers: own.gathers && hub == point, ..own },
                crowding.is_one_of_many,
            ),
            false => (own, false),
        };
        let id = errand.id(likeness);
        // A small group goes by a flow as soon as one of its members needs that.
        let is_its_groups =
            errand.goal == hub && stream.is_some() && self.job.shared.flows.get(id).is_some();
        (is_wanted || is_its_groups || crowding.is_obstructed || id == last).then_some((id, errand))
    }

    /// Makes the leg of a `reading`, and says whether its crowd leaves it any better place.
    pub(super) fn follow_chart(
        &mut self,
        (flow, reading): (&Flow, Reading),
        destination: &mut Destination<D>,
        leg: &mut Leg<D>,
    ) {
        let (here, stride, radius) = (self.position.xy(), self.stride(leg), self.kind.body.radius);
        let ahead = look_ahead(reading, stride).at_most(reading.left + 0.5 * reading.grain);
        self.own.way[self.row] = None;
        self.aim_at(self.position + Point::of_plane(reading.direction * ahead), leg);
        (leg.beyond, leg.loose) = ((reading.left - ahead).at_least(1e-3 * radius), true);
        let brake = self.gait.pace.brake as f32;
        leg.top_speed = leg.top_speed.at_most((2.0 * brake * flow.room_to_stop(here)).sqrt());
        // A long stride would carry it past the cell where its way turns.
        let meets_a_wall =
            |footing: Footing<'_>| !footing.passes(here, here + reading.direction * stride);
        if stride > reading.grain && self.footing().is_some_and(meets_a_wall) {
            leg.top_speed = leg.top_speed.at_most(reading.grain / self.job.shared.dt);
        }
        (self.bearing.is_open, self.bearing.gives_way) =
            (!reading.is_barred || reading.yields, reading.yields);
        self.bearing.is_by_its_crowd = flow.is_by_home(here);

        let stalled = destination.crowding.map_or(0.0, |crowding| crowding.stalled);
        let is_beside = reading.left < BESIDE * radius && flow.is_gathering();
        let has_no_way_in = self.felt.has(Felt::AT_STANDING)
            && match reading.is_home {
                true => is_beside || stalled > BEATS_TO_SETTLE_AT_HOME,
                false => is_beside && stalled > BEATS_TO_SETTLE_BESIDE,
            };
        let is_at_the_end =
            reading.direction == Vec2::ZERO || (reading.is_home && reading.left < 0.5 * radius);
        let is_there = !reading.yields && (has_no_way_in || is_at_the_end);
        let is_taken = self.felt.has(Felt::GOAL_TAKEN) && !flow.is_gathering();
        destination.enough = if is_there || is_taken { f32::INFINITY } else { 0.0 };
        destination.margin = if is_eventful(reading) { f32::INFINITY } else { 4.0 * reading.grain };
    }
}
