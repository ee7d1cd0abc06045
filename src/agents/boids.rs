//! The settings of the boids rules.

use crate::error::{Error, Result, check_amount, check_between, check_vector};
use crate::limits;
use crate::math::Space;

/// How the summed offset `R` becomes an acceleration over the horizon `t`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Solver {
    /// `a = 2 (R - v t) / t²`: the constant acceleration that covers `R` in time `t`.
    #[default]
    Kinematic,
    /// `a = 2 (R - v) / t²`. It equals `Kinematic` at `t = 1`. At any other horizon it speeds up
    /// or slows an agent that no rule acts on.
    Literal,
}

/// The rules of a flock. Each rule asks for an offset, and a weight of zero turns it off.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Boids<const D: usize> {
    /// Agents of the same kind within this distance are flockmates.
    pub range: f32,
    /// Agents of any kind nearer than this are steered away from. Default: 0.
    pub separation_range: f32,
    /// The weight of the offset to the flockmates' centre. Default: 0.
    pub cohesion: f32,
    /// The weight of the offset out of the others' separation range. Default: 0.
    pub separation: f32,
    /// The weight of matching the flockmates' mean velocity. Default: 0.
    pub alignment: f32,
    /// A point that draws the flock. Default: none.
    pub goal: Option<[f32; D]>,
    /// The weight of the offset to the goal. Default: 0.05.
    pub goal_weight: f32,
    /// How much of its velocity an agent wants to keep, from 0 to 1. At 1 it wheels round a goal,
    /// and at 0 it settles there. Default: 1.
    pub coast: f32,
    /// The time in which an agent means to cover its offsets. Shorter is twitchier. Default: 1 s.
    pub horizon: f32,
    /// Default: [`Solver::Kinematic`].
    pub solver: Solver,
}

impl<const D: usize> Boids<D> {
    /// Rules that see flockmates within `range`, all turned off.
    pub fn new(range: f32) -> Self {
        Self {
            range,
            separation_range: 0.0,
            cohesion: 0.0,
            separation: 0.0,
            alignment: 0.0,
            goal: None,
            goal_weight: 0.05,
            coast: 1.0,
            horizon: 1.0,
            solver: Solver::Kinematic,
        }
    }

    setters! {
        separation_range: f32,
        cohesion: f32,
        separation: f32,
        alignment: f32,
        goal_weight: f32,
        coast: f32,
        horizon: f32,
        solver: Solver,
    }

    /// Sets [`goal`](field@Self::goal).
    #[must_use]
    pub fn goal(mut self, goal: impl Into<[f32; D]>) -> Self {
        self.goal = Some(goal.into());
        self
    }

    pub(crate) fn check(&self, dt: f32, space: &Space<D>) -> Result<()> {
        check_range("range", self.range, space)?;
        check_range("separation_range", self.separation_range, space)?;
        check_between("cohesion", self.cohesion, 0.0, limits::WEIGHT)?;
        check_between("separation", self.separation, 0.0, limits::WEIGHT)?;
        check_between("alignment", self.alignment, 0.0, limits::WEIGHT)?;
        check_between("goal_weight", self.goal_weight, 0.0, limits::WEIGHT)?;
        check_between("coast", self.coast, 0.0, 1.0)?;
        check_between("horizon", self.horizon, limits::SHORTEST_TIME, limits::LONGEST_TIME)?;
        if let Some(goal) = &self.goal {
            check_vector("goal", goal)?;
        }
        let limit = self.horizon / (1.0 - self.coast + 2.0 * self.alignment).max(1.0);
        if dt >= limit {
            return Err(Error::UnstableStep { dt, horizon: self.horizon, limit });
        }
        Ok(())
    }
}

/// Accepts a distance within which agents look for each other.
pub(super) fn check_range<const D: usize>(
    setting: &'static str,
    range: f32,
    space: &Space<D>,
) -> Result<()> {
    check_amount(setting, range)?;
    let side = space.period.0.into_iter().fold(f32::INFINITY, f32::min);
    if range * 2.0 >= side {
        return Err(Error::RangeTooLarge { setting, range, side });
    }
    Ok(())
}
