//! The settings of the boids rules.

use std::f32::consts::TAU;

use super::KindId;
use crate::error::{Error, Result, check_amount, check_between, check_limit, check_vector};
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

names!(Solver as "solver" { Kinematic = "kinematic", Literal = "literal" });

/// How a boid answers the nearest agent of another kind, or of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// The kind that it answers.
    pub kind: KindId,
    /// How far it sees one.
    pub range: f32,
    /// The weight of the offset: to where that agent is, or out of range of it.
    pub weight: f32,
    /// Whether it flees, and does not pursue.
    pub flees: bool,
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
    /// The full width of the view in which it sees flockmates, in radians. Default: 2π.
    pub view: f32,
    /// If set, only so many of the nearest within `range` are flockmates, and the range may be
    /// infinite. Of two equally near, the one with the lower id counts. Default: none.
    pub nearest: Option<usize>,
    /// A speed that it tends back to. Default: none.
    pub cruise_speed: Option<f32>,
    /// The weight of that. Default: 0.5.
    pub cruise_weight: f32,
    /// The size of a random offset, which drifts to a new one each second. Default: 0.
    pub wander: f32,
    /// Whom it flees and pursues. Default: nobody.
    pub reactions: Vec<Reaction>,
    /// Points that the goal goes on to in turn, and then back to its start. Default: none.
    pub goal_path: Vec<[f32; D]>,
    /// The speed of the goal along that path. Default: 0.
    pub goal_speed: f32,
    /// Within this distance of a side of the world's `size`, it is steered back in. Default: 0.
    pub margin: f32,
    /// The weight of the offset out of the margin. Default: 2.
    pub margin_weight: f32,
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
            view: TAU,
            nearest: None,
            cruise_speed: None,
            cruise_weight: 0.5,
            wander: 0.0,
            reactions: Vec::new(),
            goal_path: Vec::new(),
            goal_speed: 0.0,
            margin: 0.0,
            margin_weight: 2.0,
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
        view: f32,
        nearest: usize,
        cruise_speed: f32,
        cruise_weight: f32,
        wander: f32,
        goal_path: Vec<[f32; D]>,
        goal_speed: f32,
        margin: f32,
        margin_weight: f32,
    }

    /// Adds an offset away from the nearest agent of `kind`, by how far inside `range` it is.
    #[must_use]
    pub fn flee(mut self, kind: KindId, range: f32, weight: f32) -> Self {
        self.reactions.push(Reaction { kind, range, weight, flees: true });
        self
    }

    /// Adds an offset to the nearest agent of `kind` within `range`.
    #[must_use]
    pub fn pursue(mut self, kind: KindId, range: f32, weight: f32) -> Self {
        self.reactions.push(Reaction { kind, range, weight, flees: false });
        self
    }

    /// Sets [`goal`](field@Self::goal).
    #[must_use]
    pub fn goal(mut self, goal: impl Into<[f32; D]>) -> Self {
        self.goal = Some(goal.into());
        self
    }

    pub(crate) fn check(&self, dt: f32, space: &Space<D>) -> Result<()> {
        match self.nearest {
            Some(count) => check_between("nearest", count as f32, 1.0, limits::NEAREST as f32)
                .and(check_limit("range", self.range))?,
            None => check_range("range", self.range, space)?,
        }
        self.check_habits(space)?;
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
        let cruising = self.cruise_speed.map_or(0.0, |_| self.cruise_weight);
        let limit = self.horizon / (1.0 - self.coast + 2.0 * self.alignment + cruising).max(1.0);
        if dt >= limit {
            return Err(Error::UnstableStep { dt, horizon: self.horizon, limit });
        }
        Ok(())
    }

    fn check_habits(&self, space: &Space<D>) -> Result<()> {
        check_full_angle("view", self.view)?;
        let amounts = [
            ("cruise_speed", self.cruise_speed.unwrap_or(0.0)),
            ("wander", self.wander),
            ("goal_speed", self.goal_speed),
            ("margin", self.margin),
        ];
        amounts.into_iter().try_for_each(|(setting, amount)| check_amount(setting, amount))?;
        check_between("cruise_weight", self.cruise_weight, 0.0, limits::WEIGHT)?;
        check_between("margin_weight", self.margin_weight, 0.0, limits::WEIGHT)?;
        check_between("reactions", self.reactions.len() as f32, 0.0, limits::RULES as f32)?;
        for reaction in &self.reactions {
            check_range("range", reaction.range, space).and(check_between(
                "weight",
                reaction.weight,
                0.0,
                limits::WEIGHT,
            ))?;
        }
        self.goal_path.iter().try_for_each(|point| check_vector("goal_path", point))?;
        if self.goal.is_none() && !self.goal_path.is_empty() {
            return Err(Error::invalid(
                "goal_path",
                "set",
                "give a `goal` too, where the path starts",
            ));
        }
        if self.margin > 0.0 && space.size.is_none() {
            return Err(Error::invalid(
                "margin",
                self.margin,
                "give the world a `size` to keep within",
            ));
        }
        Ok(())
    }
}

/// Accepts an angle of up to a whole turn, give or take its rounding.
pub(super) fn check_full_angle(setting: &'static str, angle: f32) -> Result<()> {
    let remedy = "give 0 up to a whole turn, which is 2π radians or 360 degrees";
    check_between(setting, angle, 0.0, TAU * 1.0001)
        .map_err(|_| Error::invalid(setting, format!("{angle} radians"), remedy))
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
