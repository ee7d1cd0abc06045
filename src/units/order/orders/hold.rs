//! The hold order: stop, and do not be pushed.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, Tuning};
use crate::codec::record;
use crate::error::Result;
use crate::groups::Group;
use crate::math::Point;
use crate::units::EventKind;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Report, Target, Unit, Verdict};

#[derive(Debug, Clone)]
pub(crate) struct Hold;

record!([] Hold {});

pub(super) fn assign<const D: usize>(giving: &Giving<'_, D>) -> Result<Assignment<D>> {
    giving.check_can_rest("hold")?;
    Ok(giving.each(Task::Hold(Hold)))
}

impl<const D: usize> Duty<D> for Hold {
    fn decide(&mut self, _: &mut Unit<'_, D>, _: Point<D>, _: Option<Target<D>>) -> Wish<D> {
        Wish::Perform(Manoeuvre::Rest)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, _: Report<'_, D>) -> Verdict<D> {
        Verdict::end_if(unit.cannot_rest(), EventKind::Cancelled)
    }

    fn status(&self) -> Status {
        Status::LED | Status::HOLDING
    }

    fn may_sleep(&self, _: &Tuning<D>, _: Point<D>) -> bool {
        true
    }
}

impl<const D: usize> Given<D> for Hold {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::Hold
    }
}
