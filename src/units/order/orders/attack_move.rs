//! The attack-move: go to a point, fight what comes into view, and break through what is in the way.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{Status, Tuning, check_position};
use crate::codec::record;
use crate::error::Result;
use crate::groups::{Formation, Group};
use crate::math::{Point, Vector};
use crate::units::messages::Wish;
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::hunt::Hunt;
use crate::units::order::senses::Senses;
use crate::units::order::siege::Siege;
use crate::units::order::trip::{Phase, Trip};
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Target, Weapon};

#[derive(Debug, Clone)]
pub(crate) struct AttackMove<const D: usize> {
    trip: Trip<D>,
    hunt: Hunt<D>,
    siege: Siege<D>,
}

record!([const D: usize] AttackMove<D> { trip, hunt, siege });

impl<const D: usize> Order<D> {
    /// Go to a point as [`move_to`](Self::move_to) does, but fight each enemy that comes into view,
    /// within the kind's [`leash`](field@crate::LockOn::leash). The way may lead through a hostile
    /// building that has a [`breach`](field@crate::Building::breach) time.
    pub fn attack_move(goal: impl Into<[f32; D]>) -> Self {
        Self::AttackMove { goal: goal.into(), range: None }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    &given: &[f32; D],
    &range: &Option<f32>,
) -> Result<Assignment<D>> {
    let goal = check_position("goal", Vector(given), giving.shared.space)?;
    let mut group = Group::new(Vector(given), Formation::default());
    let trips = Trip::for_all(giving, &mut group, std::iter::repeat(goal), None);
    let task = |trip| {
        Task::AttackMove(AttackMove { trip, hunt: Hunt::new(range), siege: Siege::default() })
    };
    Ok((trips.into_iter().map(task).collect(), Some(group)))
}

impl<const D: usize> Duty<D> for AttackMove<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let goal = self.siege.trip().unwrap_or(&self.trip).goal;
        if let Some(wish) = self.hunt.decide(unit, senses, goal) {
            self.trip.phase = Phase::Travelling;
            self.siege.interrupt();
            return wish;
        }
        let weapon = Weapon::new(unit.kind, unit.kind.reach(self.hunt.range));
        let wish = self.siege.decide(unit, senses, &self.trip, weapon);
        if wish.is_some() {
            self.trip.phase = Phase::Travelling;
        }
        if self.siege.trip().unwrap_or(&self.trip).goal != goal {
            self.hunt.turn();
        }
        let steps = self.siege.steps(unit.shared.step);
        wish.unwrap_or_else(|| self.trip.decide(unit, senses)).for_at_most(steps)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        let verdict = self.hunt.review(unit, report).or_else(|| self.siege.review(unit, report));
        match verdict.unwrap_or_else(|| self.trip.review(unit, report)) {
            Verdict::End(EventKind::Unreachable, _) if self.siege.is_asking() => Verdict::Continue,
            verdict => verdict,
        }
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        let is_on_its_way = !self.hunt.is_fighting() && !self.siege.is_at_the_wall();
        is_on_its_way.then_some(self.siege.trip().unwrap_or(&self.trip))
    }

    fn status(&self) -> Status {
        self.hunt.status(self.siege.status().unwrap_or(self.trip.status()))
    }

    fn place(&self) -> Option<Point<D>> {
        Some(self.trip.goal)
    }

    fn crowd(&self) -> Option<f32> {
        self.inner()?.crowd().filter(|_| self.siege.trip().is_none())
    }

    fn keeps_its_way(&self) -> bool {
        self.inner().is_some_and(Duty::keeps_its_way)
    }

    fn reach(&self, kind: &Tuning<D>) -> Option<f32> {
        Some(kind.reach(self.hunt.range))
    }

    fn tether(&self) -> Option<(Point<D>, f32)> {
        self.hunt.tether()
    }

    fn notice(&self) -> Option<Notice> {
        self.hunt.notice().or(self.siege.notice())
    }

    fn in_range(&self) -> Option<Target> {
        self.hunt.in_range().or(self.siege.in_range())
    }

    fn may_sleep(&self, _: &Tuning<D>, _: Point<D>) -> bool {
        !self.hunt.is_fighting() && self.siege.may_sleep()
    }
}

impl<const D: usize> Given<D> for AttackMove<D> {
    fn order(&self, group: Option<&Group<D>>) -> Order<D> {
        Order::AttackMove {
            goal: group.map_or(self.trip.goal, |group| group.goal).0,
            range: self.hunt.range,
        }
    }
}
