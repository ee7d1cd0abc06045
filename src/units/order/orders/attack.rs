//! The attack order: close with a given agent or building, and stay in range of it.

use super::{Assignment, Given, Giving, Order, Task, approach};
use crate::agents::{AgentId, Status, Tuning};
use crate::codec::record;
use crate::error::{Error, Result, check_amount};
use crate::groups::Group;
use crate::math::Point;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::Member;
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::pursuit::Pursuit;
use crate::units::order::senses::{Quarry, Senses};
use crate::units::order::trip::Trip;
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Target, Weapon};

#[derive(Debug, Clone)]
pub(crate) struct Attack<const D: usize> {
    range: Option<f32>,
    pursuit: Pursuit<D>,
    /// To a place of its own beside a building, until it has got there.
    trip: Option<Box<Trip<D>>>,
    is_over: bool,
}

record!([const D: usize] Attack<D> { range, pursuit, trip, is_over } check |task| {
    Ok(check_amount("range", task.range.unwrap_or(0.0))?)
});

impl<const D: usize> Order<D> {
    /// Close with an enemy or an obstacle, and stay in range of it. An enemy is locked, in sight or
    /// not. It lasts until it is replaced or the target is gone.
    pub fn attack(target: impl Into<Target>) -> Self {
        Self::Attack { target: target.into(), range: None }
    }

    /// Gives an [`attack`](Self::attack), an [`attack_move`](Self::attack_move) or a
    /// [`patrol`](Self::patrol) a range, edge to edge, in place of each kind's
    /// [`attack_range`](field@crate::LockOn::attack_range). Other orders are left as they are.
    #[must_use]
    pub fn range(mut self, gap: f32) -> Self {
        if let Self::Attack { range, .. }
        | Self::AttackMove { range, .. }
        | Self::Patrol { range, .. } = &mut self
        {
            *range = Some(gap);
        }
        self
    }
}

pub(super) fn assign<const D: usize>(
    giving: &mut Giving<'_, D>,
    &target: &Target,
    &range: &Option<f32>,
) -> Result<Assignment<D>> {
    let task = |mark, trip: Option<Trip<D>>| {
        let (pursuit, trip) = (Pursuit::new(target, mark), trip.map(Box::new));
        Task::Attack(Attack { range, pursuit, trip, is_over: false })
    };
    match target {
        Target::Agent(id) => Ok(giving.each(task(place_of(giving, id)?, None))),
        Target::Building(id) => {
            let (trips, group) = approach::trips(giving, id, &|kind| kind.reach(range))?;
            Ok((trips.into_iter().map(|trip| task(trip.goal, Some(trip))).collect(), Some(group)))
        }
    }
}

/// Where an agent is, if some member can attack it.
fn place_of<const D: usize>(giving: &Giving<'_, D>, target: AgentId) -> Result<Point<D>> {
    let (rows, row) = (giving.rows, giving.shared.registry.row(target)?);
    let can = |member: &Member<'_, D>| {
        giving.shared.teams.hostile(member.team, rows.team[row])
            && member.kind.can_target(rows.kind[row])
    };
    if giving.members.is_empty() || giving.members.iter().any(can) {
        return Ok(rows.position.get(row));
    }
    let remedy = "choose one that is hostile to these units, and of a kind in their `targets`";
    Err(Error::invalid("attack", format!("agent {target}"), remedy))
}

impl<const D: usize> Attack<D> {
    fn quarry(&self, unit: &Unit<'_, D>, senses: &Senses<'_, D>) -> Option<Quarry<D>> {
        let id = match self.pursuit.target {
            Target::Building(id) => return unit.building(id),
            Target::Agent(id) => id,
        };
        let quarry = senses.agent(unit, id).filter(|quarry| {
            unit.shared.teams.hostile(unit.team, quarry.team) && unit.kind.can_target(quarry.kind)
        })?;
        Some(if senses.locked == Some(id) { quarry } else { self.pursuit.recall(unit, quarry) })
    }
}

impl<const D: usize> Duty<D> for Attack<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let Some(quarry) = self.quarry(unit, senses) else {
            self.is_over = true;
            return Wish::Perform(Manoeuvre::Rest);
        };
        let weapon = Weapon::new(unit.kind, unit.kind.reach(self.range));
        let Some(trip) = &mut self.trip else {
            return self.pursuit.decide(unit, senses.heading, &quarry, weapon);
        };
        self.pursuit.watch(unit, &quarry, weapon);
        unit.has_more = false;
        let steps = ((quarry.gap(unit) - weapon.most).abs()
            / (unit.gait.top_speed * unit.shared.dt)) as u32;
        trip.decide(unit, senses).for_at_most(steps)
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        if self.is_over {
            return Verdict::end_if(true, EventKind::Cancelled);
        }
        unit.has_more = false;
        match self.trip.as_mut().map(|trip| trip.review(unit, report)) {
            None => self.pursuit.review(unit, report),
            Some(Verdict::End(..)) => {
                self.trip = None;
                Verdict::NextPhase
            }
            Some(verdict) => verdict,
        }
    }

    fn inner(&self) -> Option<&dyn Duty<D>> {
        Some(self.trip.as_deref()?)
    }

    fn status(&self) -> Status {
        self.inner().map_or(self.pursuit.status(), Duty::status) | Status::ASSIGNED
    }

    fn named_agent(&self) -> Option<AgentId> {
        if let Target::Agent(id) = self.pursuit.target { Some(id) } else { None }
    }

    fn reach(&self, kind: &Tuning<D>) -> Option<f32> {
        Some(kind.reach(self.range))
    }

    fn notice(&self) -> Option<Notice> {
        self.pursuit.notice()
    }
}

impl<const D: usize> Given<D> for Attack<D> {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::Attack { target: self.pursuit.target, range: self.range }
    }
}
