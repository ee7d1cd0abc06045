//! The chase order: follow the locked target to within a range.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, Tuning, no_lock_settings};
use crate::codec::record;
use crate::error::Result;
use crate::groups::Group;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::pursuit::Pursuit;
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Weapon};

#[derive(Debug, Clone)]
pub(crate) struct Chase<const D: usize> {
    range: f32,
    pursuit: Option<Pursuit<D>>,
    /// Whether it has had a target.
    has_begun: bool,
}

record!([const D: usize] Chase<D> { range, pursuit, has_begun } check |task| {
    Ok(crate::error::check_amount("range", task.range)?)
});

impl<const D: usize> Order<D> {
    /// Follow the locked target to within `range`, edge to edge. It lasts until it is replaced or
    /// the target is lost.
    pub fn chase(range: f32) -> Self {
        Self::Chase { range }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &Giving<'_, D>,
    &range: &f32,
) -> Result<Assignment<D>> {
    match giving.members.iter().find(|member| member.kind.lock.is_none()) {
        Some(member) => Err(no_lock_settings(member.id)),
        None => Ok(giving.each(Task::Chase(Chase::new(range, false)))),
    }
}

impl<const D: usize> Chase<D> {
    pub fn new(range: f32, has_begun: bool) -> Self {
        Self { range, pursuit: None, has_begun }
    }
}

impl<const D: usize> Duty<D> for Chase<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let is_lost = unit.status.has(Status::LOST);
        let quarry = senses.target(unit).filter(|_| !is_lost);
        // A unit that acquires on its own waits for its first target.
        self.has_begun |= quarry.is_some() || is_lost || !unit.status.has(Status::AUTO_LOCK);
        let Some(quarry) = quarry else {
            self.pursuit = None;
            return Wish::Perform(Manoeuvre::Rest);
        };
        let weapon = Weapon::new(unit.kind, self.range);
        Pursuit::of(&mut self.pursuit, unit, &quarry).decide(unit, senses.heading, &quarry, weapon)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        match &mut self.pursuit {
            Some(pursuit) => pursuit.review(unit, report),
            None => Verdict::end_if(self.has_begun, EventKind::Cancelled),
        }
    }

    fn status(&self) -> Status {
        self.pursuit
            .as_ref()
            .map_or(Status::LED | Status::CHASING | Status::ENGAGED, Pursuit::status)
    }

    fn reach(&self, _: &Tuning<D>) -> Option<f32> {
        Some(self.range)
    }

    fn notice(&self) -> Option<Notice> {
        self.pursuit.as_ref()?.notice()
    }
}

impl<const D: usize> Given<D> for Chase<D> {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::chase(self.range)
    }
}
