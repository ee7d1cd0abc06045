//! The face order: stop, and turn to a heading.

use super::{Assignment, Given, Giving, Order, Task};
use crate::codec::record;
use crate::error::{Result, check_angle};
use crate::groups::Group;
use crate::math::motion::Turn;
use crate::units::EventKind;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;

#[derive(Debug, Clone)]
pub(crate) struct Face {
    pub heading: f32,
    pub turn: Turn,
    /// The signed angle still to turn, once the turn has begun.
    pub left: Option<f64>,
}

record!([] Face { heading, turn, left } check |task| {
    Ok(check_angle("heading", task.heading).and(check_angle("left", task.left.unwrap_or(0.0) as f32))?)
});

impl<const D: usize> Order<D> {
    /// Stop, and turn to `heading`, in radians about z. A kind with a turn radius drives an arc.
    pub fn face(heading: f32, turn: Turn) -> Self {
        Self::Face { heading, turn }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &Giving<'_, D>,
    &heading: &f32,
    &turn: &Turn,
) -> Result<Assignment<D>> {
    Ok(giving.each(Task::Face(Face { heading, turn, left: None })))
}

impl<const D: usize> Duty<D> for Face {
    fn decide(&mut self, _: &mut Unit<'_, D>, _: &mut Senses<'_, D>) -> Wish<D> {
        let Self { heading, turn, left } = *self;
        Wish::Perform(Manoeuvre::Face { heading, turn, left })
    }

    fn review(&mut self, _: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        self.left = Some(report.outcome.left);
        match report.stuck {
            true => Verdict::end_if(true, EventKind::Stuck),
            false => Verdict::end_if(report.outcome.done, EventKind::Arrived),
        }
    }
}

impl<const D: usize> Given<D> for Face {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::face(self.heading, self.turn)
    }
}
