//! Fighting what comes into view on the way, as an attack-move and a patrol do. The lock pass finds
//! the targets, and lets go of those beyond the leash.

use super::duty::{Notice, Report, Verdict};
use super::pursuit::Pursuit;
use super::senses::Senses;
use super::unit::Unit;
use crate::agents::Status;
use crate::codec::record;
use crate::error::{check_amount, check_vector};
use crate::math::{Point, Real};
use crate::units::messages::Wish;
use crate::units::{Target, Weapon};

#[derive(Debug, Clone)]
pub(crate) struct Hunt<const D: usize> {
    pub range: Option<f32>,
    sortie: Option<Box<Sortie<D>>>,
}

/// It lasts from when a unit leaves its way until it has made up the ground that it lost. So no enemy
/// can lead it off by one leash after another.
#[derive(Debug, Clone)]
struct Sortie<const D: usize> {
    /// Where it left its way, and how far it may go from there.
    post: Point<D>,
    leash: f32,
    /// The length of the way that was left.
    left: f32,
    /// After a target has got away, the step until which it goes on regardless.
    until: u64,
    pursuit: Option<Pursuit<D>>,
}

record!([const D: usize] Hunt<D> { range, sortie } check |hunt| Ok(check_amount("range", hunt.range.unwrap_or(0.0))?));
record!([const D: usize] Sortie<D> { post, leash, left, until, pursuit } check |sortie| Ok(check_vector("post", &sortie.post.0)?));

impl<const D: usize> Hunt<D> {
    pub fn new(range: Option<f32>) -> Self {
        Self { range, sortie: None }
    }

    fn pursuit(&self) -> Option<&Pursuit<D>> {
        self.sortie.as_ref()?.pursuit.as_ref()
    }

    pub(super) fn is_fighting(&self) -> bool {
        self.pursuit().is_some()
    }

    /// The flags of the unit, given those that it has on its `way`.
    pub(super) fn status(&self, way: Status) -> Status {
        self.pursuit().map_or(way, Pursuit::status) | Status::HUNTING
    }

    pub(super) fn notice(&self) -> Option<Notice> {
        self.pursuit()?.notice()
    }

    pub(super) fn in_range(&self) -> Option<Target> {
        self.pursuit()?.in_range()
    }

    pub(super) fn tether(&self) -> Option<(Point<D>, f32)> {
        self.sortie.as_ref().map(|sortie| (sortie.post, sortie.leash))
    }

    /// Forgets where it left its way, because it has another.
    pub(super) fn turn(&mut self) {
        self.sortie.take_if(|sortie| sortie.pursuit.is_none());
    }

    /// What it wants if it fights, on its way to `goal`.
    pub(super) fn decide(
        &mut self,
        unit: &mut Unit<'_, D>,
        senses: &Senses<'_, D>,
        goal: Point<D>,
    ) -> Option<Wish<D>> {
        let Some(quarry) = senses.target(unit) else {
            let (sortie, shared) = (self.sortie.as_mut()?, unit.shared);
            let target = sortie.pursuit.take()?.target;
            if matches!(target, Target::Agent(id) if shared.registry.row(id).is_ok()) {
                let strayed = shared.space.between(sortie.post, unit.position).length();
                sortie.until = shared.step
                    + (0.5 * strayed / (unit.gait.top_speed * shared.dt)).at_most(1e4) as u64;
            }
            unit.start_afresh();
            return None;
        };
        let weapon = Weapon::new(unit.kind, unit.kind.reach(self.range));
        let sortie = self.sortie.get_or_insert_with(|| {
            let (best, straight) =
                (unit.progress.best, unit.shared.space.between(unit.position, goal));
            Box::new(Sortie {
                post: unit.position,
                leash: unit.kind.leash(),
                left: if best.is_finite() { best } else { straight.length() },
                until: 0,
                pursuit: None,
            })
        });
        Some(Pursuit::of(&mut sortie.pursuit, unit, &quarry).decide(
            unit,
            senses.heading,
            &quarry,
            weapon,
        ))
    }

    /// What comes of the step, if it fought.
    pub(super) fn review(
        &mut self,
        unit: &Unit<'_, D>,
        report: Report<'_, D>,
    ) -> Option<Verdict<D>> {
        let sortie = self.sortie.as_deref_mut()?;
        let Some(pursuit) = &mut sortie.pursuit else {
            let bearing = report.bearing;
            let is_back = bearing.to_point < sortie.left && unit.shared.step >= sortie.until;
            self.sortie.take_if(|_| is_back && !bearing.guessing);
            return None;
        };
        let verdict = pursuit.review(unit, report);
        if pursuit.is_cut_off() && sortie.leash >= 0.0 {
            // It takes only what is in range, until it is well past.
            sortie.left -= unit.kind.lock.as_ref().map_or(0.0, |lock| lock.range);
            sortie.leash = f32::NEG_INFINITY;
        }
        Some(verdict)
    }
}
