//! The resume order: go back to the flock rules. It only ever waits in a queue, since an agenda that
//! comes to it is free at once.

use super::{Assignment, Given, Giving, Order, Task};
use crate::codec::record;
use crate::error::Result;
use crate::groups::Group;
use crate::units::EventKind;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::Idle;
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Resume;

record!([] Resume {});

pub(super) fn assign<const D: usize>(giving: &Giving<'_, D>) -> Result<Assignment<D>> {
    Ok(giving.each(Task::Resume(Resume)))
}

impl<const D: usize> Duty<D> for Resume {
    fn decide(&mut self, _: &mut Unit<'_, D>, _: &mut Senses<'_, D>) -> Wish<D> {
        Wish::Perform(Manoeuvre::Rest)
    }

    fn review(&mut self, _: &mut Unit<'_, D>, _: Report<'_, D>) -> Verdict<D> {
        Verdict::End(EventKind::Cancelled, Idle::Free)
    }
}

impl<const D: usize> Given<D> for Resume {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::Resume
    }
}
