//! Closing with a target and staying in range of it, which every order that has a target shares.

use super::duty::{Notice, Report, Verdict};
use super::senses::Quarry;
use super::unit::Unit;
use crate::agents::Status;
use crate::codec::{cases, check_count, record};
use crate::limits;
use crate::math::{Point, Real};
use crate::units::messages::{Destination, Felt, Manoeuvre, Wish};
use crate::units::{EventKind, Target, Weapon};

/// The seconds for which a unit that has found no way in stands by, after each try. It takes the
/// first again once somebody has died or been ordered, for each rank of bodies that is before it.
const WAITS: [f32; 3] = [1.0, 3.0, 120.0];

/// The seconds in which one that keeps pace with its target makes up a distance.
const CATCHING_UP: f32 = 0.6;

/// It cruises for no more than this part of the time that the two could take to meet.
const TRUST: f32 = 0.25;

/// Against bodies that stand, it stops pushing once it makes less than this part of its speed.
const WEDGED: f32 = 0.2;

/// The steps for which it cruises while it keeps pace.
const PACING_STEPS: u32 = 3;

#[derive(Debug, Clone)]
pub(crate) struct Pursuit<const D: usize> {
    pub target: Target,
    stage: Stage,
    /// Where the target was last seen or, while the unit waits, where it was when that began.
    mark: Point<D>,
    /// How often it has failed to get in range of any target, and whether it has with this one.
    tries: u8,
    has_failed: bool,
    /// Whether the nearest place where it has room is out of range.
    falls_short: bool,
    /// The step in which it began to wait, and what the world's [`news`] was.
    since: u64,
    news: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    Closing,
    /// In range and on the move.
    Pacing,
    /// In range, with nowhere to go.
    Standing,
    /// Bodies are in the way.
    Waiting,
    /// Walls are.
    CutOff,
}

record!([const D: usize] Pursuit<D> { target, stage, mark, tries, has_failed, falls_short, since, news } check |pursuit| {
    crate::error::check_vector("mark", &pursuit.mark.0)?;
    check_count(pursuit.since)
});
cases!([] Stage {
    "closing" => Closing,
    "pacing" => Pacing,
    "standing" => Standing,
    "waiting" => Waiting,
    "cut_off" => CutOff,
});

impl<const D: usize> Pursuit<D> {
    /// Of a target that is at `mark`.
    pub fn new(target: Target, mark: Point<D>) -> Self {
        Self {
            target,
            stage: Stage::Closing,
            mark,
            tries: 0,
            has_failed: false,
            falls_short: false,
            since: 0,
            news: 0,
        }
    }

    /// The pursuit of this `quarry`, which is begun unless it is the one in hand.
    pub(super) fn of<'a>(
        current: &'a mut Option<Self>,
        unit: &mut Unit<'_, D>,
        quarry: &Quarry<D>,
    ) -> &'a mut Self {
        match current {
            // It is no less held up for having another target.
            Some(old) if old.target != quarry.target && old.stage == Stage::Closing => {
                (old.target, old.has_failed, unit.is_fresh) = (quarry.target, false, true);
                if unit.progress.stalled == 0.0 {
                    unit.start_afresh();
                }
            }
            _ => drop(current.take_if(|old| old.target != quarry.target)),
        }
        current.get_or_insert_with(|| {
            unit.start_afresh();
            Self::new(quarry.target, unit.position)
        })
    }

    /// Takes a `quarry` that cannot be seen to be where it last was.
    pub(super) fn recall(&self, unit: &Unit<'_, D>, quarry: Quarry<D>) -> Quarry<D> {
        let offset = unit.shared.space.between(unit.position, self.mark);
        Quarry { offset, velocity: Point::ZERO, is_there: false, ..quarry }
    }

    pub(super) fn is_in_range(&self) -> bool {
        matches!(self.stage, Stage::Pacing | Stage::Standing)
    }

    pub(super) fn in_range(&self) -> Option<Target> {
        self.is_in_range().then_some(self.target)
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.stage == Stage::CutOff
    }

    pub(super) fn is_moving(&self) -> bool {
        matches!(self.stage, Stage::Closing | Stage::Pacing)
    }

    /// The flags of one that fights.
    pub(super) fn status(&self) -> Status {
        let closing = self.stage == Stage::Closing;
        Status::LED | Status::CHASING | if closing { Status::GOING } else { Status::ENGAGED }
    }

    pub(super) fn notice(&self) -> Option<Notice> {
        match self.is_in_range() {
            true => Some((EventKind::InRange, self.target)),
            false => self.has_failed.then_some((EventKind::OutOfReach, self.target)),
        }
    }

    /// Notes whether the quarry is in range, for a unit that does not go after it.
    pub(super) fn watch(&mut self, unit: &Unit<'_, D>, quarry: &Quarry<D>, weapon: Weapon) {
        let covers = weapon.covers(quarry.gap(unit), self.is_in_range()) && quarry.is_seen(unit);
        self.stage = if covers { Stage::Standing } else { Stage::Closing };
    }

    pub(super) fn decide(
        &mut self,
        unit: &mut Unit<'_, D>,
        heading: Point<D>,
        quarry: &Quarry<D>,
        weapon: Weapon,
    ) -> Wish<D> {
        let (gait, gap) = (unit.gait, quarry.gap(unit));
        let (toward, place) = (
            quarry.offset.direction_or(heading),
            unit.shared.space.nearest_inside(unit.position + quarry.offset),
        );
        let watch = Wish::Perform(Manoeuvre::Watch(toward));
        let is_near =
            weapon.covers(gap, self.is_in_range() || !quarry.is_there) && quarry.is_seen(unit);
        let is_in_range = is_near && quarry.is_there;
        if is_near && !is_in_range && gait.min_speed == 0.0 {
            (self.stage, self.has_failed) = (Stage::CutOff, true);
            return watch;
        }
        if !is_in_range && self.waits_on(unit, place, gap) {
            return watch;
        }
        let leaving = quarry.velocity.dot(toward).at_least(0.0);
        if is_in_range || leaving > 0.5 * gait.top_speed {
            (unit.progress.best, unit.progress.patience_used) = (f32::INFINITY, 0.0);
            (self.tries, self.has_failed) = (0, false);
        }
        let excess = gap - (weapon.most - 0.25 * weapon.slack());
        // One with a least range starts to back off before its target is within that.
        let coming = (-quarry.velocity.dot(toward)).at_least(0.0);
        let room = 0.25 * (weapon.most - weapon.least);
        let lack = weapon.least + (2.0 * CATCHING_UP * coming).at_most(2.0 * room) - gap;
        let backs_off = weapon.least > 0.0 && lack > 0.0;
        let is_placed = match leaving > 0.0 {
            _ if backs_off => false,
            true => excess < -leaving * CATCHING_UP,
            false => excess <= 0.0 || unit.speed == 0.0 || self.stage == Stage::Standing,
        };
        self.mark = place;
        self.stage = match is_in_range {
            true if is_placed && gait.min_speed == 0.0 => Stage::Standing,
            true => Stage::Pacing,
            false => Stage::Closing,
        };
        match self.stage {
            Stage::Standing => watch,
            _ if gait.min_speed > 0.0 => Wish::Reach(Destination::at(unit.room_near(place))),
            _ if backs_off => Wish::Reach(Destination {
                top_speed: if is_in_range {
                    0.5 * coming + lack / CATCHING_UP
                } else {
                    f32::INFINITY
                },
                ..Destination::at(unit.room_near(
                    unit.shared.space.nearest_inside(unit.position - toward * (lack + room)),
                ))
            }),
            _ => {
                let destination = self.close_in(unit, quarry, excess, leaving);
                let offset = unit.shared.space.between(destination.point, place);
                self.falls_short = Quarry { offset, ..*quarry }.gap(unit) > weapon.furthest();
                Wish::Reach(destination)
            }
        }
    }

    /// Toward a quarry that is `excess` too far, and is `leaving` at this speed.
    fn close_in(
        &self,
        unit: &Unit<'_, D>,
        quarry: &Quarry<D>,
        excess: f32,
        leaving: f32,
    ) -> Destination<D> {
        let (gait, dt) = (unit.gait, unit.shared.dt);
        let mut destination = Destination::at(unit.room_near(self.mark));
        if !quarry.is_seen(unit) {
            return Destination { margin: 0.0, steps: PACING_STEPS, ..destination };
        }
        let time = TRUST * excess / (gait.top_speed + quarry.velocity.length());
        (destination.margin, destination.steps) = (0.0, (time / dt) as u32);
        let mut short = excess;
        if leaving > 0.0 {
            // It goes at the quarry's pace, so it must not brake for where that now is.
            let catching_up = CATCHING_UP.at_least(2.0 * dt);
            let speed = leaving + (excess + leeway(unit, leaving)) / catching_up;
            destination.top_speed = speed.at_least(0.0);
            destination.steps = destination.steps.max(PACING_STEPS.min((0.1 / dt) as u32));
            short = excess.at_least(0.0) + leaving * (leaving / gait.pace.brake as f32 + 2.0 * dt);
        }
        let toward = quarry.offset.direction_or(Point::ZERO);
        Destination {
            short: Some(toward * short.at_least(0.0).at_most(limits::MAGNITUDE)),
            ..destination
        }
    }

    /// Whether it is standing by, and has no cause to try again for a quarry at this `place` and `gap`.
    fn waits_on(&mut self, unit: &mut Unit<'_, D>, place: Point<D>, gap: f32) -> bool {
        if !matches!(self.stage, Stage::Waiting | Stage::CutOff) {
            return false;
        }
        let (shared, radius) = (unit.shared, unit.kind.body.radius);
        let has_moved = matches!(self.target, Target::Agent(_))
            && shared.space.between(self.mark, place).length() > radius + 0.05 * gap.abs();
        let waited = shared.step.saturating_sub(self.since) as f32 * shared.dt;
        let ranks = (gap / (2.0 * radius)).at_least(1.0).at_most(100.0);
        let is_due = match self.stage {
            Stage::CutOff => self.news != news(unit, self.stage),
            _ if self.news != news(unit, self.stage) => waited > WAITS[0] * ranks,
            _ => waited > WAITS[usize::from(self.tries.clamp(1, 3)) - 1],
        };
        if has_moved || is_due {
            unit.start_afresh();
        }
        !has_moved && !is_due
    }

    /// Has it stand by, as if it had tried all that it can.
    pub(super) fn give_up(&mut self, unit: &Unit<'_, D>) {
        self.tries = WAITS.len() as u8;
        self.stand_by(unit, Stage::Waiting);
    }

    fn stand_by(&mut self, unit: &Unit<'_, D>, stage: Stage) -> Verdict<D> {
        (self.stage, self.tries, self.has_failed) = (stage, self.tries.saturating_add(1), true);
        (self.since, self.news) = (unit.shared.step, news(unit, stage));
        Verdict::NextPhase
    }

    pub(super) fn review(&mut self, unit: &Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let Report { bearing, outcome, stuck } = report;
        let is_beside =
            bearing.to_point < 4.0 * unit.kind.body.radius && unit.felt.has(Felt::BLOCKED);
        let is_at_the_end =
            outcome.done || (bearing.is_last_leg && (is_beside || unit.is_crowded_out()));
        let is_wedged = unit.is_crowded_out()
            && unit.felt.has(Felt::AT_STANDING)
            && outcome.speed.abs() < WEDGED * unit.gait.top_speed
            && unit.gait.turn_radius == 0.0;
        match self.stage {
            Stage::Closing if unit.gait.min_speed > 0.0 => Verdict::Continue,
            Stage::Closing
                if (bearing.unreachable || self.falls_short)
                    && (is_at_the_end || is_wedged || stuck) =>
            {
                self.stand_by(unit, Stage::CutOff)
            }
            // One that is done with a step of no length has a wall where it would stand.
            Stage::Closing if stuck || is_wedged || (outcome.done && !outcome.moved) => {
                self.stand_by(unit, Stage::Waiting)
            }
            _ => Verdict::Continue,
        }
    }
}

/// How far inside its range one keeps that follows a quarry at this speed, so that it stays in range.
fn leeway<const D: usize>(unit: &Unit<'_, D>, speed: f32) -> f32 {
    (0.1 * speed * CATCHING_UP).at_most(0.2 * unit.kind.body.radius)
}

/// A number that changes when something happens that may end a wait at this `stage`.
fn news<const D: usize>(unit: &Unit<'_, D>, stage: Stage) -> u64 {
    let shared = unit.shared;
    let others =
        if stage == Stage::CutOff { 0 } else { shared.registry.departed() + shared.orders };
    u64::from(shared.level.version()) + others
}
