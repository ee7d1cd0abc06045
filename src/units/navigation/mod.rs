//! The navigation stage: turns each unit's destination into the next leg of its way, and so into
//! the velocity that it would prefer.

mod charted;
mod cruise;
mod driving;
mod traffic;
mod wayfinder;

pub(super) use self::cruise::cruise;
pub(crate) use self::traffic::Traffic;
use self::wayfinder::Wayfinder;
use super::airspace::Airspace;
use super::messages::{Brief, Felt, Gear, Manoeuvre, Plan, RouteStatus, Wish};
use super::shared::{Job, Motion};
use crate::agents::{Column, Status, VectorColumn, columns, point_at, set_point};
use crate::codec::{Fault, require};
use crate::flows::FlowRequest;
use crate::level::{Request, Way};
use crate::limits;
use crate::math::{Point, Real};

/// The most steps that a unit cruises for while it is not getting on.
const STALLED_CRUISE: f32 = 4.0;

columns! {
    /// Which way units are going.
    struct Columns, ColumnsPart {
        /// The velocity that it would prefer, and the length of the way that is left.
        wanted: VectorColumn<D>,
        remaining: Column<f32>,
        /// While it cruises: the point that it makes for, and the length of the way on from there.
        aim: VectorColumn<D>,
        beyond: Column<f32>,
        /// The speed that it cruises at.
        pace: Column<f32>,
        /// The cruise ends within this distance of the aim, or after this many more steps.
        leash: Column<f32>,
        credit: Column<f32>,
        /// How it took its last leg, if it is a vehicle.
        gear: Vec<Gear>,
        /// Its route on a map.
        way: Vec<Option<Box<Way>>>,
        /// The flow that it is a member of, or zero.
        flow: Column<u32>,
    }
}

impl<const D: usize> Columns<D> {
    pub(super) fn validate(&self, row: usize) -> Result<(), Fault> {
        require(self.pace[row] <= limits::MAGNITUDE, "its `pace` is impossible")?;
        let amounts = [&self.remaining, &self.beyond, &self.pace, &self.leash, &self.credit];
        require(amounts.iter().all(|column| column[row] >= 0.0), "a length or a time is negative")
    }
}

impl<const D: usize> ColumnsPart<'_, D> {
    pub(super) fn shorten_cruise(&mut self, row: usize) {
        self.credit[row] = self.credit[row].at_most(STALLED_CRUISE);
    }

    /// Has a unit take up another destination. One that `goes_on` keeps its way if that will do.
    pub(super) fn redirect(&mut self, row: usize, goes_on: bool, status: &mut Status) {
        self.way[row].take_if(|_| !goes_on);
        self.way[row].iter_mut().for_each(|way| way.inherit());
        self.flow[row] *= u32::from(goes_on);
        *status = status.with(Status::CRUISING | Status::OF_CHART, false);
    }
}

/// What navigation reads of each unit.
#[derive(Clone, Copy)]
pub(super) struct Known<'a, const D: usize> {
    pub motion: Motion<'a, D>,
    pub remainder: [&'a [f32]; D],
    pub felt: &'a [Felt],
}

/// What units ask of the shared routes and of the flows.
#[derive(Default)]
pub(crate) struct Requests {
    pub routes: Vec<Request>,
    pub flows: Vec<FlowRequest>,
}

/// Makes a plan of each brief. Adds what the units ask of the flow fields to `requests`.
pub(super) fn run<const D: usize>(
    job: Job<'_, D>,
    known: Known<'_, D>,
    briefs: &mut Vec<Brief<D>>,
    status: &mut [Status],
    own: &mut ColumnsPart<'_, D>,
    plans: &mut Vec<Plan<D>>,
    requests: &mut Requests,
) {
    plans.clear();
    for Brief { row, gait, wish, is_fresh } in briefs.drain(..) {
        if is_fresh {
            own.redirect(row, false, &mut status[row]);
        }
        let (heading, speed) =
            (point_at(&known.motion.heading, row), point_at(&known.motion.velocity, row).length());
        let (mut manoeuvre, mut bearing) = match wish {
            Wish::Reach(destination) => {
                let finder = Wayfinder::new(&job, known, row, gait, &mut status[row], own);
                finder.find(destination, requests)
            }
            Wish::Perform(manoeuvre) => {
                status[row] = status[row].with(Status::OF_CHART, false);
                (manoeuvre, RouteStatus::default())
            }
        };
        let mut wanted = match &manoeuvre {
            Manoeuvre::Seek(leg) => leg.direction(&gait, heading) * leg.speed(&gait),
            Manoeuvre::Follow(velocity) => *velocity,
            Manoeuvre::Rest => heading * gait.resting_speed(gait.starting_speed(speed)),
            Manoeuvre::Drift
            | Manoeuvre::Brake(_)
            | Manoeuvre::Face { .. }
            | Manoeuvre::Watch(_) => Point::ZERO,
        };
        if gait.min_speed > 0.0 && !wanted.is_tiny() {
            let (airspace, position) = (
                Airspace::new(job.shared, job.tuning(row), &gait),
                point_at(&known.motion.position, row),
            );
            if let Some(side) = airspace.turn_away(position, heading, wanted.direction_or(heading))
            {
                (wanted, bearing.skirting) = (side * wanted.length(), true);
                manoeuvre.divert(wanted);
            }
        }
        set_point(&mut own.wanted, row, wanted);
        own.remaining[row] = bearing.remaining;
        plans.push(Plan { row, gait, status: status[row], manoeuvre, bearing });
    }
}
