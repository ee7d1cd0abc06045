//! The order stage: each unit says what it wants of the step and, once it has moved, whether that
//! has ended its task.

mod agenda;
mod berths;
mod duty;
mod giving;
mod hunt;
mod idle;
mod idling;
mod marching;
mod muster;
mod orders;
mod patience;
mod progress;
mod pursuit;
mod senses;
mod siege;
mod taken;
mod trip;
mod unit;

pub(crate) use self::agenda::{Agenda, Mode};
use self::duty::{Report, Verdict};
pub(crate) use self::giving::{Giving, Member};
pub(crate) use self::idle::Idle;
pub(crate) use self::marching::pace_marches;
pub use self::orders::Order;
pub(crate) use self::orders::Task;
#[cfg(feature = "save")]
pub(crate) use self::orders::tasks;
pub(crate) use self::progress::Progress;
use self::senses::Senses;
pub(crate) use self::trip::goal_key;
#[cfg(feature = "save")]
pub(crate) use self::trip::{Phase, Trip};
use self::unit::Unit;
use super::locomotion::{Effects, scale_of};
use super::messages::{Brief, Change, Felt, Manoeuvre, Outcome, Plan};
use super::shared::Job;
use super::{Event, Gait, Lock};
use crate::agents::{Column, Rows, Scale, Status, columns};
use crate::codec::{Fault, require};
use crate::exec::vectorised;
use crate::level::Request;
use crate::math::lanes::*;
use crate::math::{Real, pace};

columns! {
    /// What units have been told, and how they are getting on.
    struct Columns, ColumnsPart {
        agenda: Vec<Box<Agenda<D>>>,
        /// A digest of the goal that it is making for or has settled at, or zero.
        site: Column<u32>,
        /// The seconds of its cruise in which something hindered it.
        hindered: Column<f32>,
        /// The seconds since it, or anybody in its queue, last got on.
        wait: Column<f32>,
    }
}

impl<const D: usize> Columns<D> {
    pub(super) fn validate(&self, row: usize, status: Status) -> Result<(), Fault> {
        let agenda = &self.agenda[row];
        require(
            status.only(Status::OF_DUTY) == agenda.status(),
            "its flags and its task disagree",
        )?;
        require(self.site[row] == agenda.site(), "its `site` and its task disagree")?;
        require(self.hindered[row].min(self.wait[row]) >= 0.0, "a time is negative")
    }
}

/// What a decision reads.
pub(super) struct Facts<'a, const D: usize> {
    /// Every row of the world, since a target may be in any.
    pub rows: &'a Rows<D>,
    pub lock: &'a [Option<Box<Lock<D>>>],
    pub effects: &'a [Option<Box<Effects<D>>>],
    pub felt: &'a [Felt],
    /// For each tile that is awake, the lanes that have nothing to decide.
    pub cruising: &'a [u16],
}

/// Has each unit that has orders or has been knocked say what it wants, unless it is cruising.
pub(super) fn decide<const D: usize>(
    job: Job<'_, D>,
    facts: Facts<'_, D>,
    status: &mut [Status],
    own: &mut ColumnsPart<'_, D>,
    briefs: &mut Vec<Brief<D>>,
    requests: &mut Vec<Request>,
) {
    let rows = facts.rows;
    let deciding = job.awake.iter().zip(facts.cruising).flat_map(|(&(tile, awake), cruising)| {
        set_lanes(awake & !cruising).map(move |lane| usize::from(tile) + lane)
    });
    let is_concerned = |status: Status| status.has(Status::LED | Status::KNOCKED);
    prefetch(own.agenda, deciding.clone().filter(|&row| is_concerned(status[row])));
    deciding.for_each(|row| {
        let before = status[row];
        if !is_concerned(before) {
            return;
        }
        let scale = if before.has(Status::SCALED) {
            scale_of(&facts.effects[row])
        } else {
            Scale::default()
        };
        let (position, heading) =
            (rows.position.get(job.first + row), rows.heading.get(job.first + row));
        let scale = Scale {
            speed: scale.speed * job.shared.level.speed_at(job.kinds[row], position),
            ..scale
        };
        let gait = Gait::new(job.tuning(row), scale, job.shared.dt);
        let speed = pace::signed_speed(rows.velocity.get(job.first + row), heading);
        let locked = before.has(Status::LOCKED).then(|| facts.lock[row].as_ref()?.target).flatten();
        let mut senses = Senses { id: job.id(row), heading, locked, rows, requests };

        let (duty, mut unit) = own.agenda[row].at_work(&job, row, gait, before, facts.felt[row]);
        (unit.position, unit.speed) = (position, gait.starting_speed(speed));
        let wish = duty.decide(&mut unit, &mut senses);
        briefs.push(Brief { row, gait, wish, is_fresh: unit.is_fresh });
        if unit.is_fresh {
            (own.hindered[row], own.wait[row], own.site[row]) = (0.0, 0.0, duty.site());
        }
        status[row] = before.with(Status::OF_DUTY | Status::CRUISING, false) | duty.status();
    });
}

/// Wakes some of those who wait at a wall, to see whether there is room for them yet. Those that are
/// near each other wake together, which costs least.
pub(super) fn wake_waiting<const D: usize>(
    step: u64,
    rows: &Rows<D>,
    radius: &[f32],
    status: &mut [Status],
) {
    const PERIOD: u64 = 64;
    const STRIP: f32 = 32.0;
    const WAITING: Status = Status(Status::HUNTING.0 | Status::ASLEEP.0);
    for ((status, x), radius) in status.iter_mut().zip(rows.position.axes()[0]).zip(radius) {
        if status.only(WAITING) == WAITING
            && (x / (STRIP * radius)) as i64 as u64 % PERIOD == step % PERIOD
        {
            *status = status.with(Status::ASLEEP, false);
        }
    }
}

/// Starts to bring some agendas into the cache. In a large world, waiting for them one by one would
/// be most of this stage's time.
fn prefetch<const D: usize>(agendas: &[Box<Agenda<D>>], rows: impl Iterator<Item = usize>) {
    rows.for_each(|row| {
        let agenda = std::ptr::from_ref::<Agenda<D>>(&agendas[row]);
        for byte in (0..size_of::<Agenda<D>>() + 63).step_by(64) {
            branches::prefetch_read_data::<_, 1>(agenda.wrapping_byte_add(byte));
        }
    });
}

/// What a review reads.
pub(super) struct Results<'a, const D: usize> {
    pub cruising: &'a [u16],
    pub plans: &'a [Plan<D>],
    /// One for each plan.
    pub outcomes: &'a [Outcome<D>],
    pub slowing: &'a [f32],
    pub turn: &'a [f32],
    pub queue: &'a [f32],
    pub felt: &'a [Felt],
}

/// Has each unit take note of its step. That may end its task, and put it to sleep.
pub(super) fn review<const D: usize>(
    job: Job<'_, D>,
    results: Results<'_, D>,
    status: &mut [Status],
    own: &mut ColumnsPart<'_, D>,
    changes: &mut Vec<(usize, Change)>,
    events: &mut Vec<Event>,
) {
    prefetch(own.agenda, results.plans.iter().map(|plan| plan.row));
    let mut plans = results.plans.iter().zip(results.outcomes).peekable();
    vectorised!(job.isa, simd => for (&(tile, awake), &cruising) in job.awake.iter().zip(results.cruising) {
        let tile = usize::from(tile);
        let (held, cruising) = (is_held(simd, &results, tile), mask_of(simd, cruising));
        let seconds = Floats::splat(simd, job.shared.dt).masked(cruising & held);
        (Floats::load(simd, own.hindered, tile) + seconds).store(own.hindered, tile);
        // News of progress goes back along a queue at one body a step.
        let (wait, queue) = (Floats::load(simd, own.wait, tile), Floats::load(simd, results.queue, tile));
        let waited = wait.min(queue) + job.shared.dt;
        Floats::select(mask_of(simd, awake) & Status::lanes(simd, status, tile, Status::GOING), waited, wait).store(own.wait, tile);

        let held = held.to_bitmask();
        while let Some((plan, outcome)) = plans.next_if(|(plan, _)| plan.row < tile + width_of(simd)) {
            let step = Step { plan, outcome, felt: results.felt[plan.row], held: held >> (plan.row - tile) & 1 == 1 };
            changes.extend(step.review(&job, &mut status[plan.row], own, events).map(|change| (plan.row, change)));
        }
    });
}

/// The lanes of a tile that bodies or walls held up in this step.
#[inline(always)]
fn is_held<S: Simd, const D: usize>(simd: S, results: &Results<'_, D>, tile: usize) -> Mask<S> {
    let half = Floats::splat(simd, 0.5);
    Felt::lanes(simd, results.felt, tile, Felt::BLOCKED | Felt::WALLED)
        | half.below(Floats::load(simd, results.slowing, tile))
        | (half * 0.0).below(Floats::load(simd, results.turn, tile).abs())
}

/// The step of one unit that did not cruise.
struct Step<'a, const D: usize> {
    plan: &'a Plan<D>,
    outcome: &'a Outcome<D>,
    felt: Felt,
    held: bool,
}

impl<const D: usize> Step<'_, D> {
    #[inline(never)]
    fn review(
        &self,
        job: &Job<'_, D>,
        status: &mut Status,
        own: &mut ColumnsPart<'_, D>,
        events: &mut Vec<Event>,
    ) -> Option<Change> {
        let Self { plan: &Plan { row, gait, bearing, .. }, outcome, .. } = *self;
        let (agenda, kind) = (&mut *own.agenda[row], job.tuning(row));
        let (duty, mut unit) = agenda.at_work(job, row, gait, self.plan.status, self.felt);
        (unit.position, unit.speed) = (outcome.position, outcome.speed);
        let stuck =
            self.note(&mut unit, std::mem::take(&mut own.hindered[row]), &mut own.wait[row]);
        let verdict = duty.review(&mut unit, Report { bearing, outcome, stuck });
        if self.plan.status.has(Status::ARMED) && !matches!(verdict, Verdict::End(..)) {
            let notice = duty.notice();
            agenda.tell(job.id(row), notice, events);
        }
        let change = match verdict {
            Verdict::Continue => (agenda.progress.stalled > 0.0).then_some(Change::Stalled),
            Verdict::NextPoint => Some(Change::Destination),
            Verdict::NextPhase => {
                agenda.progress = Progress::default();
                Some(Change::Task)
            }
            Verdict::End(ending, idle) => {
                let idle = if kind.min_speed > 0.0 {
                    idle.without_resting(ending, outcome.position)
                } else {
                    idle
                };
                agenda.finish(job.id(row), ending, idle, events);
                Some(Change::Task)
            }
        };

        let rests = !outcome.moved && !status.has(Status::KNOCKED | Status::GOING);
        *status = (status.with(Status::OF_DUTY | Status::LOST, false) | agenda.status())
            .with(Status::ASLEEP, rests && agenda.duty().may_sleep(kind, outcome.position));
        own.site[row] = agenda.site();
        change
    }

    /// Notes its progress, and returns whether it is stuck. `cruised` is for how long it was hindered
    /// in a cruise that has just ended.
    fn note(&self, unit: &mut Unit<'_, D>, cruised: f32, wait: &mut f32) -> bool {
        let bearing = self.plan.bearing;
        if bearing.gives_way || (bearing.is_open && self.is_walking(unit)) {
            *wait = 0.0;
        }
        let is_barred = unit.status.has(Status::CHARTED) && !bearing.is_open;
        let hindered = match self.plan.manoeuvre {
            Manoeuvre::Seek(_) => {
                (self.held || bearing.skirting || is_barred || unit.is_dithering())
                    && unit.gait.top_speed > 0.0
                    && !bearing.guessing
            }
            Manoeuvre::Follow(_) if bearing.gives_way => true,
            Manoeuvre::Face { .. } if !self.outcome.done => self.felt.has(Felt::WALLED),
            _ => return false,
        };
        let hindered = hindered || unit.kind.is_immobile();
        let cruised = if bearing.guessing { 0.0 } else { cruised };
        let hindered = cruised + if hindered { unit.shared.dt } else { 0.0 };
        unit.note(bearing.remaining, hindered, wait, bearing)
    }

    fn is_walking(&self, unit: &Unit<'_, D>) -> bool {
        self.outcome.speed > 0.5 * unit.gait.top_speed
            && !self.felt.has(Felt::BLOCKED | Felt::WALLED)
    }
}
