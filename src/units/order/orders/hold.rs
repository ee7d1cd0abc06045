//! The hold order: stop, face the target, and do not be pushed.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, Tuning};
use crate::codec::record;
use crate::error::Result;
use crate::groups::Group;
use crate::math::Point;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::pursuit::Pursuit;
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Weapon};

#[derive(Debug, Clone, Default)]
pub(crate) struct Hold<const D: usize> {
    /// Of the target that it watches.
    pursuit: Option<Pursuit<D>>,
}

record!([const D: usize] Hold<D> { pursuit });

pub(super) fn assign<const D: usize>(giving: &Giving<'_, D>) -> Result<Assignment<D>> {
    giving.check_can_rest("hold")?;
    Ok(giving.each(Task::Hold(Hold::default())))
}

impl<const D: usize> Duty<D> for Hold<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let Some(quarry) = senses.target(unit).filter(|_| !unit.cannot_rest()) else {
            self.pursuit = None;
            return Wish::Perform(Manoeuvre::Rest);
        };
        let pursuit = Pursuit::of(&mut self.pursuit, unit, &quarry);
        if let Some(range) = unit.kind.attack_range() {
            pursuit.watch(unit, &quarry, Weapon::new(unit.kind, range));
        }
        Wish::Perform(Manoeuvre::Watch(quarry.offset.direction_or(senses.heading)))
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, _: Report<'_, D>) -> Verdict<D> {
        Verdict::end_if(unit.cannot_rest(), EventKind::Cancelled)
    }

    fn status(&self) -> Status {
        Status::LED | Status::HOLDING
    }

    fn reach(&self, kind: &Tuning<D>) -> Option<f32> {
        kind.attack_range()
    }

    fn notice(&self) -> Option<Notice> {
        self.pursuit.as_ref()?.notice()
    }

    fn may_sleep(&self, _: &Tuning<D>, _: Point<D>) -> bool {
        self.pursuit.is_none()
    }
}

impl<const D: usize> Given<D> for Hold<D> {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::Hold
    }
}
