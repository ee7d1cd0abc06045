//! The brake order: stop in a given distance.

use super::{Assignment, Given, Giving, Order, Task};
use crate::codec::record;
use crate::error::{Error, Result};
use crate::groups::Group;
use crate::math::motion;
use crate::units::messages::{Felt, Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Report, Verdict};
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Gait};

#[derive(Debug, Clone)]
pub(crate) struct Brake {
    /// What is left of the distance.
    pub distance: f64,
    /// The speed that its last step should have left it.
    pub speed: f32,
}

record!([] Brake { distance, speed } check |task| Ok(crate::error::check_amount("distance", task.distance as f32)?));

impl<const D: usize> Order<D> {
    /// Stop in exactly `distance`, straight ahead, at a constant deceleration.
    pub fn brake(distance: f32) -> Self {
        Self::Brake { distance }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &Giving<'_, D>,
    &distance: &f32,
) -> Result<Assignment<D>> {
    giving.check_can_rest("brake")?;
    for member in giving.members.iter().filter(|member| !member.is_queued) {
        let pace = Gait::new(member.kind, member.scale, giving.shared.dt).pace;
        let speed = member.velocity.length();
        if !pace.can_stop(speed.into(), distance.into()) {
            let (id, needed) = (member.id, motion::stopping_distance(speed, pace.brake as f32));
            let remedy = format!(
                "agent {id} needs {needed} to stop from speed {speed}: give that or more, or raise `max_brake`"
            );
            return Err(Error::invalid("brake", distance, remedy));
        }
    }
    Ok(giving.each(Task::Brake(Brake { distance: distance.into(), speed: 0.0 })))
}

impl<const D: usize> Duty<D> for Brake {
    fn decide(&mut self, unit: &mut Unit<'_, D>, _: &mut Senses<'_, D>) -> Wish<D> {
        // A wall has taken some speed. It brakes as hard as before, or it would creep.
        if unit.felt.has(Felt::WALLED) && unit.speed.abs() < self.speed {
            let kept = f64::from(unit.speed / self.speed);
            self.distance *= kept * kept;
        }
        Wish::Perform(if unit.cannot_rest() {
            Manoeuvre::Rest
        } else {
            Manoeuvre::Brake(self.distance)
        })
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        (self.distance, self.speed) = (report.outcome.left, report.outcome.speed.abs());
        match unit.cannot_rest() {
            true => Verdict::end_if(true, EventKind::Cancelled),
            false => Verdict::end_if(report.outcome.done, EventKind::Arrived),
        }
    }
}

impl<const D: usize> Given<D> for Brake {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::brake(self.distance as f32)
    }
}
