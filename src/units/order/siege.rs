//! The part of an attack-move that goes through a hostile building: asking whether that is quicker,
//! going up to it, and finding a place along it.

use super::duty::{Duty, Notice, Report, Verdict};
use super::pursuit::Pursuit;
use super::senses::{Quarry, Senses};
use super::trip::{Phase, Trip, goal_key};
use super::unit::Unit;
use crate::agents::Status;
use crate::codec::{check_count, record};
use crate::level::{Breach, ObstacleId};
use crate::math::{Point, Real};
use crate::units::messages::Wish;
use crate::units::{EventKind, Target, Weapon};

/// About this many of a group ask their way in each step, but all within so many steps.
const ASKS_A_STEP: u32 = 512;
const MOST_STEPS: u32 = 128;

/// The steps until it asks again, while the search goes on.
const RETRY: u64 = 4;

/// Within this many radii of being in range it leaves its crowd, and makes for the wall by itself.
const LAST_STRETCH: f32 = 6.0;

/// One whose crowd has stopped it further off than this does not try to.
const FURTHEST_TRY: f32 = 24.0;

/// The building beside the one on its way will do, if it takes no more than this many times as long.
const AS_GOOD: f32 = 1.5;

/// The sine of the most that a wall may bend between the two.
const BEND: f32 = 0.5;

/// How far it may lie off the straight line between them, as a part of that line.
const BULGE: f32 = 0.1;

#[derive(Debug, Clone, Default)]
pub(crate) struct Siege<const D: usize> {
    /// The version of the level for which it knows its way.
    known: Option<u32>,
    /// The step in which it next asks.
    due: Option<u64>,
    assault: Option<Box<Assault<D>>>,
}

#[derive(Debug, Clone)]
struct Assault<const D: usize> {
    /// The building on the quickest way, and the one in the same wall that it has taken.
    advised: ObstacleId,
    building: ObstacleId,
    /// To the place before the building.
    trip: Trip<D>,
    /// From there on.
    pursuit: Option<Pursuit<D>>,
    /// Whether it has been in range.
    has_come: bool,
}

record!([const D: usize] Siege<D> { known, due, assault } check |siege| check_count(siege.due.unwrap_or(0)));
record!([const D: usize] Assault<D> { advised, building, trip, pursuit, has_come } check |assault| {
    Ok(crate::error::check_vector("goal", &assault.trip.goal.0).and(crate::error::check_vector("hub", &assault.trip.hub.0))?)
});

impl<const D: usize> Siege<D> {
    /// Whether it has yet to hear if there is a quicker way through.
    pub(super) fn is_asking(&self) -> bool {
        self.due.is_some()
    }

    /// The steps until it must decide again.
    pub(super) fn steps(&self, step: u64) -> u32 {
        self.due.map_or(u32::MAX, |due| due.saturating_sub(step + 1) as u32)
    }

    /// Its trip to a building, while it is on that.
    pub(super) fn trip(&self) -> Option<&Trip<D>> {
        self.assault.as_ref().map(|assault| &assault.trip)
    }

    pub(super) fn status(&self) -> Option<Status> {
        let assault = self.assault.as_ref()?;
        Some(assault.pursuit.as_ref().map_or(assault.trip.status(), Pursuit::status))
    }

    pub(super) fn is_at_the_wall(&self) -> bool {
        self.assault.as_ref().is_some_and(|assault| assault.pursuit.is_some())
    }

    pub(super) fn notice(&self) -> Option<Notice> {
        let assault = self.assault.as_ref().filter(|assault| assault.has_come)?;
        Some((EventKind::Blocked, assault.building.into()))
    }

    /// The building that it is breaching, while that is in range.
    pub(super) fn in_range(&self) -> Option<Target> {
        self.assault.as_ref()?.pursuit.as_ref()?.in_range()
    }

    pub(super) fn may_sleep(&self) -> bool {
        let pursuit = self.assault.as_ref().and_then(|assault| assault.pursuit.as_ref());
        !self.is_asking() && pursuit.is_some_and(|pursuit| !pursuit.is_moving())
    }

    /// Has it go up to its building again, after a fight.
    pub(super) fn interrupt(&mut self) {
        if let Some(assault) = &mut self.assault {
            (assault.pursuit, assault.has_come, assault.trip.phase) =
                (None, false, Phase::Travelling);
        }
    }

    /// What it wants, if the quickest way of its `main` trip is through a building.
    pub(super) fn decide(
        &mut self,
        unit: &mut Unit<'_, D>,
        senses: &mut Senses<'_, D>,
        main: &Trip<D>,
        weapon: Weapon,
    ) -> Option<Wish<D>> {
        let is_gone = |assault: &mut Box<Assault<D>>| seconds(unit, assault.building).is_none();
        if self.assault.take_if(is_gone).is_some() {
            unit.start_afresh();
        }
        self.ask(unit, senses, main);
        self.assault.as_mut()?.decide(unit, senses, weapon)
    }

    fn ask(&mut self, unit: &mut Unit<'_, D>, senses: &mut Senses<'_, D>, main: &Trip<D>) {
        let (level, step) = (unit.shared.level, unit.shared.step);
        if self.known == Some(level.version()) || !level.has_breaches() {
            self.due = None;
            return;
        }
        let spread =
            unit.group.map_or(1, |group| (group.members / ASKS_A_STEP).clamp(1, MOST_STEPS));
        // The step in which a large group is ordered has enough to do.
        let delay = u64::from(spread > 1) * RETRY + senses.id.number() % u64::from(spread);
        if step < *self.due.get_or_insert(step + delay) {
            return;
        }
        let of = [unit.kind_number, unit.team];
        let given = unit.group.map_or(main.hub, |group| group.goal);
        let ends = [unit.position, main.hub, given].map(Point::xy);
        let pitch = (2.0 * unit.breadth()).at_least(8.0 * unit.kind.body.radius).at_least(1e-3);
        let advice = level.advice(unit.shared.routes, of, ends, pitch, senses.requests);
        self.due = Some(step + RETRY.max(spread.into()));
        let Some(advice) = advice else { return };
        if !advice.is_stale {
            (self.known, self.due) = (Some(level.version()), None);
        }
        let will_do = |assault: &Assault<D>, breach: Breach| {
            assault.building == breach.building
                || (assault.pursuit.is_some() && is_as_good(unit, assault.building, breach))
        };
        match (&self.assault, advice.breach) {
            (None, None) => {}
            (Some(assault), Some(breach)) if will_do(assault, breach) => {}
            (_, breach) => {
                self.assault = breach.map(|breach| Box::new(Assault::new(breach, main.crowd)));
                unit.start_afresh();
            }
        }
    }

    /// What comes of the step, if it has a building to go through.
    pub(super) fn review(
        &mut self,
        unit: &mut Unit<'_, D>,
        report: Report<'_, D>,
    ) -> Option<Verdict<D>> {
        let assault = self.assault.as_deref_mut()?;
        if let Some(pursuit) = &mut assault.pursuit {
            return Some(pursuit.review(unit, report));
        }
        unit.has_more = false;
        Some(match assault.trip.review(unit, report) {
            Verdict::End(..) => {
                let mut pursuit = Pursuit::new(assault.building.into(), unit.position);
                let furthest = FURTHEST_TRY * unit.kind.body.radius;
                if unit.building(assault.building).is_some_and(|wall| wall.gap(unit) > furthest)
                    && furthest > 0.0
                {
                    pursuit.give_up(unit);
                }
                assault.pursuit = Some(pursuit);
                Verdict::NextPhase
            }
            verdict => verdict,
        })
    }
}

impl<const D: usize> Assault<D> {
    fn new(Breach { building, front }: Breach, crowd: f32) -> Self {
        let goal = Point::of_plane(front);
        let trip = Trip { goal, hub: goal, crowd, party: goal_key(goal), phase: Phase::Travelling };
        Self { advised: building, building, trip, pursuit: None, has_come: false }
    }

    fn decide(
        &mut self,
        unit: &mut Unit<'_, D>,
        senses: &mut Senses<'_, D>,
        weapon: Weapon,
    ) -> Option<Wish<D>> {
        let near = weapon.most + LAST_STRETCH * unit.kind.body.radius;
        let to_front = unit.shared.space.between(unit.position, self.trip.goal).length();
        let is_by_the_front = self.pursuit.is_some() || to_front < 2.0 * self.trip.crowd + near;
        if is_by_the_front && !self.has_come {
            self.building = self.nearest(unit, near).unwrap_or(self.building);
        }
        let wall: Quarry<D> = unit.building(self.building)?;
        let gap = wall.gap(unit);
        // A long building may lie beside its way, where a breach would lead nowhere.
        if self.pursuit.is_some() || (is_by_the_front && gap < near && wall.is_seen(unit)) {
            let pursuit = Pursuit::of(&mut self.pursuit, unit, &wall);
            let wish = pursuit.decide(unit, senses.heading, &wall, weapon);
            self.has_come |= pursuit.is_in_range();
            return Some(wish);
        }
        unit.has_more = false;
        let steps = ((gap - near).at_least(near - weapon.most)
            / (unit.gait.top_speed * unit.shared.dt)) as u32;
        Some(self.trip.decide(unit, senses).for_at_most(steps))
    }

    /// The nearest building within `reach` that is as good as its own.
    fn nearest(&self, unit: &Unit<'_, D>, reach: f32) -> Option<ObstacleId> {
        let (walls, mut nearest) = (unit.shared.level.walls(unit.kind_number, unit.team), None);
        let advised = Breach { building: self.advised, front: self.trip.goal.xy() };
        walls.obstacles_near(
            unit.position.solid(),
            reach + unit.kind.body.radius,
            |id, distance| {
                let rank = (distance.at_least(0.0).to_bits(), id != self.building, id);
                if nearest.is_none_or(|best| rank < best) && is_as_good(unit, id, advised) {
                    nearest = Some(rank);
                }
            },
        );
        nearest.map(|(.., id)| id)
    }
}

fn seconds<const D: usize>(unit: &Unit<'_, D>, building: ObstacleId) -> Option<f32> {
    unit.shared.level.obstacles.seconds_to_breach(building, unit.team)
}

/// Whether breaking through `building` is as good as the `advised` breach. It must take little longer,
/// and be part of the same wall, since any other leads elsewhere.
fn is_as_good<const D: usize>(unit: &Unit<'_, D>, building: ObstacleId, advised: Breach) -> bool {
    let times = seconds(unit, building).zip(seconds(unit, advised.building));
    times.is_some_and(|(own, least)| own <= AS_GOOD * least)
        && (building == advised.building || is_one_wall(unit, building, advised) == Some(true))
}

/// Whether the face of `building` is in line with that of the `advised` one, with wall between them.
fn is_one_wall<const D: usize>(
    unit: &Unit<'_, D>,
    building: ObstacleId,
    advised: Breach,
) -> Option<bool> {
    let (level, radius) = (unit.shared.level, unit.kind.body.radius);
    let face = |id, from: Point<D>| {
        let hit = level.obstacles.gap(id, from, unit.shared.space)?;
        Some((from.solid() - hit.normal * hit.distance, hit.normal))
    };
    let (own, _) = face(building, unit.position)?;
    let (other, normal) = face(advised.building, Point::of_plane(advised.front))?;
    let apart = own.distance(other);
    let walls = level.walls(unit.kind_number, unit.team);
    let is_walled =
        |part| walls.nearest(own + (other - own) * part, radius + BULGE * apart).is_some();
    let is_in_line = (own - other).dot(normal).abs() <= radius + BEND * apart;
    Some(is_in_line && [0.25, 0.5, 0.75].into_iter().all(is_walled))
}
