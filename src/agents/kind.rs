//! The settings that agents of one kind share.

use super::boids::check_range;
use super::{Boids, Class, Formula, KindId, LockOn, Rule, SharedRule, Vicsek, Zones, entry};
use crate::codec::by_name;
use crate::described::{AMOUNT, LIMIT, as_field, check_ranges, choices, settings};
use crate::error::{Error, Result, check_between};
use crate::limits;
use crate::math::Space;

/// Whom a body gives way to, unless it is holding or driven by the host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Yields {
    /// To its own team and its allies, by mass.
    #[default]
    ToFriends,
    /// To enemies too, by mass.
    ToAll,
    /// To nobody. It is still stopped by what it runs into.
    Never,
}

names!(Yields as "yields" { ToFriends = "to_friends", ToAll = "to_all", Never = "never" });
by_name!(Yields);
choices!(Yields);
as_field!(Class => Other, Vec<SharedRule<D>> => Other);

settings! {
    /// How a kind of agent moves. Lengths are in world units, times in seconds and angles in radians.
    ///
    /// ```
    /// use throng::{Boids, Kind};
    ///
    /// let bird: Kind<2> = Kind::new().max_speed(8.0).boids(Boids::new(4.0).cohesion(0.5));
    /// assert_eq!(bird.max_speed, 8.0);
    /// ```
    #[derive(Debug, Clone, PartialEq)]
    pub struct Kind<const D: usize> {
        /// What reports and files call it. Formulas may name it too.
        name: String = String::new() => Plain;
        /// The top speed. Default: no limit.
        max_speed: f32 = f32::INFINITY => Speed, LIMIT;
        /// The lowest speed. An agent with one can never rest. Default: 0.
        min_speed: f32 = 0.0 => Speed, AMOUNT;
        /// The greatest acceleration. Default: no limit.
        max_accel: f32 = f32::INFINITY => Acceleration, LIMIT;
        /// The hardest braking under orders. Default: `max_accel`.
        max_brake: Option<f32> = None => Acceleration, LIMIT;
        /// Outside orders, speed decays by `exp(-drag)` each second. Default: 0.
        drag: f32 = 0.0 => Rate, AMOUNT;
        /// The fastest turn, in radians a second. Default: no limit.
        turn_rate: f32 = f32::INFINITY => TurnRate, LIMIT;
        /// The tightest circle. Default: 0, which turns on the spot.
        turn_radius: f32 = 0.0 => Length, AMOUNT;
        /// With a `turn_radius`, its top speed in reverse. Default: 0, so it has no reverse gear.
        reverse_speed: f32 = 0.0 => Speed, AMOUNT;
        /// The flock rules. Default: none, so the agent coasts.
        boids: Option<Boids<D>> = None => Plain;
        /// Vicsek's model, in place of the boids rules. Default: none.
        vicsek: Option<Vicsek> = None => Plain;
        /// Couzin's zones, in place of the boids rules. Default: none.
        zones: Option<Zones> = None => Plain;
        /// Numbers that each agent keeps, each with the formula of its first value. Default: none.
        values: Vec<(String, String)> = Vec::new() => Plain;
        /// Rules that are written as formulas, by name, beside any other rules. Default: none.
        formulas: Vec<(String, Formula)> = Vec::new() => Plain;
        /// Rules that are written in Rust, beside any other rules. Default: none.
        rules: Vec<SharedRule<D>> = Vec::new() => Plain;
        /// What it can lock on to. Default: nothing.
        lock: Option<LockOn> = None => Plain;
        /// The radius of its body. Default: 0, which is no body, so no avoidance and no contacts.
        radius: f32 = 0.0 => Length, AMOUNT;
        /// Of two bodies that give way to each other, the lighter moves more. Default: 1.
        mass: f32 = 1.0 => Plain, 1.0 / limits::MAGNITUDE..=limits::MAGNITUDE;
        /// One bit for each of 7 collision layers, so 0 to 127. Two bodies meet if they share one. Default: 1.
        layers: u32 = 1 => Plain, 0.0..=127.0;
        /// Default: [`Yields::ToFriends`].
        yields: Yields = Yields::ToFriends => Plain;
        /// How far from its edge it looks for bodies to avoid. Further is smoother and costs more,
        /// and 0 turns avoidance off. Default: a few radii, more for a kind that is slow to brake or turn.
        foresight: Option<f32> = None => Length, AMOUNT;
        /// What it can cross on a map, and how fast. Default: [`Class::ground`].
        class: Class = Class::ground() => Plain;
    }
}

impl<const D: usize> Default for Kind<D> {
    fn default() -> Self {
        Self::blank()
    }
}

impl<const D: usize> Kind<D> {
    /// A kind with no limits and no rules.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        name: &str,
        max_speed: f32,
        min_speed: f32,
        max_accel: f32,
        max_brake: f32,
        drag: f32,
        turn_rate: f32,
        turn_radius: f32,
        reverse_speed: f32,
        boids: Boids<D>,
        vicsek: Vicsek,
        zones: Zones,
        lock: LockOn,
        radius: f32,
        mass: f32,
        layers: u32,
        yields: Yields,
        foresight: f32,
        class: Class,
    }

    /// Adds to [`rules`](field@Self::rules).
    #[must_use]
    pub fn rule(mut self, rule: impl Rule<D>) -> Self {
        self.rules.push(SharedRule::new(rule));
        self
    }

    /// Sets one of the [`values`](field@Self::values), with the formula of its `first` number.
    #[must_use]
    pub fn value(mut self, name: &str, first: &str) -> Self {
        *entry(&mut self.values, name) = first.into();
        self
    }

    /// Sets one of the [`formulas`](field@Self::formulas).
    #[must_use]
    pub fn formula(mut self, name: &str, rule: Formula) -> Self {
        *entry(&mut self.formulas, name) = rule;
        self
    }

    /// The other kinds that its model counts as flockmates.
    pub(crate) fn flocks_with(&self) -> impl Iterator<Item = &KindId> {
        let boids = self.boids.iter().map(|model| &model.flocks_with);
        let vicsek = self.vicsek.iter().map(|model| &model.flocks_with);
        boids
            .chain(vicsek)
            .chain(self.zones.iter().map(|model| &model.flocks_with))
            .flatten()
            .flatten()
    }

    /// The hardest braking under orders: `max_brake`, or else `max_accel`.
    #[doc(hidden)]
    pub fn braking(&self) -> f32 {
        self.max_brake.unwrap_or(self.max_accel)
    }

    fn check_model(&self, space: &Space<D>) -> Result<()> {
        let flies = self.vicsek.is_some() || self.zones.is_some();
        if flies && (self.boids.is_some() || self.vicsek.is_some() == self.zones.is_some()) {
            let setting = if self.zones.is_some() { "zones" } else { "vicsek" };
            return Err(Error::invalid(
                setting,
                "set",
                "keep only one of `boids`, `vicsek` and `zones`",
            ));
        }
        if flies && self.max_speed > limits::MAGNITUDE {
            return Err(Error::invalid(
                "max_speed",
                "missing",
                "this model flies at it, so give one",
            ));
        }
        let mut by_range = self.vicsek.iter().filter(|model| model.nearest.is_none());
        by_range.try_for_each(|model| check_range("range", model.range, space))?;
        self.zones.iter().try_for_each(|model| model.check(space))?;
        check_between("rules", self.rules.len() as f32, 0.0, limits::RULES as f32)?;
        self.rules.iter().try_for_each(|rule| check_range("range", rule.range, space))
    }

    pub(crate) fn check(&self, dt: f32, space: &Space<D>) -> Result<()> {
        self.boids.iter().try_for_each(|boids| boids.check_reach(space))?;
        check_ranges(&mut self.clone())?;
        if self.min_speed > self.max_speed {
            let remedy = format!("keep it at or below the `max_speed` of {}", self.max_speed);
            return Err(Error::invalid("min_speed", self.min_speed, remedy));
        }
        self.class.check()?;
        self.check_model(space)?;
        self.lock
            .iter()
            .try_for_each(|lock| check_range("range", lock.range, space).and(lock.check()))?;
        self.boids.as_ref().map_or(Ok(()), |boids| boids.check(dt, space))
    }
}
