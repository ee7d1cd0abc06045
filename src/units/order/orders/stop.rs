//! The stop order: brake as hard as the unit can.

use super::{Assignment, Given, Giving, Order, Task};
use crate::codec::record;
use crate::error::Result;
use crate::groups::Group;
use crate::units::EventKind;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Stop;

record!([] Stop {});

pub(super) fn assign<const D: usize>(giving: &Giving<'_, D>) -> Result<Assignment<D>> {
    giving.check_can_rest("stop")?;
    Ok(giving.each(Task::Stop(Stop)))
}

impl<const D: usize> Duty<D> for Stop {
    fn decide(&mut self, _: &mut Unit<'_, D>, _: &mut Senses<'_, D>) -> Wish<D> {
        Wish::Perform(Manoeuvre::Rest)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        match unit.cannot_rest() {
            true => Verdict::end_if(true, EventKind::Cancelled),
            false => Verdict::end_if(report.outcome.done, EventKind::Arrived),
        }
    }
}

impl<const D: usize> Given<D> for Stop {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::Stop
    }
}
