//! The follow order: keep near a friend or a foe, and out of its way.

use super::{Assignment, Given, Giving, Order, Task};
use crate::agents::{AgentId, Status};
use crate::codec::record;
use crate::error::{Error, Result, check_amount};
use crate::groups::Group;
use crate::limits;
use crate::units::messages::{Manoeuvre, Wish};
use crate::units::order::duty::{Duty, Notice, Report, Verdict};
use crate::units::order::pursuit::Pursuit;
use crate::units::order::senses::Senses;
use crate::units::order::unit::Unit;
use crate::units::{EventKind, Weapon};

/// Each trails by this many times the radius of a disc with the area of those before it, and by these radii.
const TRAIL: f32 = 1.7;
const ELBOW_ROOM: f32 = 0.5;

#[derive(Debug, Clone)]
pub(crate) struct Follow<const D: usize> {
    leader: AgentId,
    range: f32,
    /// How far it trails a leader that moves, so that all its followers have room.
    trail: f32,
    /// `None` once the leader has gone.
    pursuit: Option<Pursuit<D>>,
}

record!([const D: usize] Follow<D> { leader, range, trail, pursuit } check |task| {
    Ok(check_amount("range", task.range).and(check_amount("trail", task.trail))?)
});

impl<const D: usize> Order<D> {
    /// Keep within `range` of an agent of any team, edge to edge, at its pace and out of its way. It
    /// lasts until it is replaced or that agent leaves the world.
    pub fn follow(leader: AgentId, range: f32) -> Self {
        Self::Follow { leader, range }
    }
}

pub(super) fn assign<const D: usize>(
    giving: &Giving<'_, D>,
    &leader: &AgentId,
    &range: &f32,
) -> Result<Assignment<D>> {
    let place = giving.rows.position.get(giving.shared.registry.row(leader)?);
    if matches!(giving.members, [only] if only.id == leader) {
        return Err(Error::invalid(
            "follow",
            format!("agent {leader}"),
            "an agent cannot follow itself",
        ));
    }
    let (members, space) = (giving.members, giving.shared.space);
    let mut nearest_first = Vec::from_iter(0..members.len());
    nearest_first
        .sort_by_key(|&member| space.between(members[member].start, place).length().to_bits());
    let (mut trails, mut area) = (vec![0.0; members.len()], 0.0_f32);
    for member in nearest_first {
        trails[member] = (TRAIL * area.sqrt()).min(limits::MAGNITUDE);
        area += members[member].kind.body.radius * members[member].kind.body.radius;
    }
    let pursuit = Some(Pursuit::new(leader.into(), place));
    let task = |trail| Task::Follow(Follow { leader, range, trail, pursuit: pursuit.clone() });
    Ok((trails.into_iter().map(task).collect(), None))
}

impl<const D: usize> Duty<D> for Follow<D> {
    fn decide(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>) -> Wish<D> {
        let quarry = senses.agent(unit, self.leader).filter(|_| self.leader != senses.id);
        let (Some(mut quarry), Some(pursuit)) = (quarry, &mut self.pursuit) else {
            self.pursuit = None;
            return Wish::Perform(Manoeuvre::Rest);
        };
        if unit.shared.hidden.hides(self.leader, unit.team) {
            quarry = pursuit.recall(unit, quarry);
        }
        let trail = self.trail + ELBOW_ROOM * unit.kind.body.radius;
        let range = if quarry.velocity.is_tiny() { self.range } else { self.range.max(trail) };
        match pursuit.decide(unit, senses.heading, &quarry, Weapon::plain(unit.kind, range)) {
            Wish::Perform(Manoeuvre::Watch(_)) => Wish::Perform(Manoeuvre::Rest),
            wish => wish,
        }
    }

    fn review(&mut self, unit: &mut Unit<'_, D>, report: Report<'_, D>) -> Verdict<D> {
        match &mut self.pursuit {
            Some(pursuit) => pursuit.review(unit, report),
            None => Verdict::end_if(true, EventKind::Cancelled),
        }
    }

    fn status(&self) -> Status {
        let is_moving = self.pursuit.as_ref().is_some_and(Pursuit::is_moving);
        (Status::LED | Status::CHASING | Status::ESCORTING).with(Status::GOING, is_moving)
    }

    fn named_agent(&self) -> Option<AgentId> {
        Some(self.leader)
    }

    fn notice(&self) -> Option<Notice> {
        self.pursuit.as_ref().filter(|pursuit| pursuit.is_cut_off())?.notice()
    }
}

impl<const D: usize> Given<D> for Follow<D> {
    fn order(&self, _: Option<&Group<D>>) -> Order<D> {
        Order::follow(self.leader, self.range)
    }
}
