//! The settings that agents of one kind share.

use super::boids::check_range;
use super::{Boids, Class, LockOn, Rule, SharedRule, Vicsek, Zones};
use crate::error::{Error, Result, check_amount, check_between, check_limit};
use crate::limits;
use crate::math::Space;

/// A kind of one world, from [`World::add_kind`](crate::World::add_kind).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub(crate) u16);

impl KindId {
    /// How many kinds were added before this one. [`World::kind_id`](crate::World::kind_id) goes back.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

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

/// How a kind of agent moves. Lengths are in world units, times in seconds and angles in radians.
///
/// ```
/// use throng::{Boids, Kind};
///
/// let bird: Kind<2> = Kind::new().max_speed(8.0).boids(Boids::new(4.0).cohesion(0.5));
/// assert_eq!(bird.max_speed, 8.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Kind<const D: usize> {
    /// What reports and files call it. It has no effect on a run.
    pub name: String,
    /// The top speed. Default: no limit.
    pub max_speed: f32,
    /// The lowest speed. An agent with one can never rest. Default: 0.
    pub min_speed: f32,
    /// The greatest acceleration. Default: no limit.
    pub max_accel: f32,
    /// The hardest braking under orders. Default: `max_accel`.
    pub max_brake: Option<f32>,
    /// Outside orders, speed decays by `exp(-drag)` each second. Default: 0.
    pub drag: f32,
    /// The fastest turn, in radians a second. Default: no limit.
    pub turn_rate: f32,
    /// The tightest circle. Default: 0, which turns on the spot.
    pub turn_radius: f32,
    /// The flock rules. Default: none, so the agent coasts.
    pub boids: Option<Boids<D>>,
    /// Vicsek's model, in place of the boids rules. Default: none.
    pub vicsek: Option<Vicsek>,
    /// Couzin's zones, in place of the boids rules. Default: none.
    pub zones: Option<Zones>,
    /// Rules of the host's own, beside any of those. Default: none.
    pub rules: Vec<SharedRule<D>>,
    /// What it can lock on to. Default: nothing.
    pub lock: Option<LockOn>,
    /// The radius of its body. Default: 0, which is no body, so no avoidance and no contacts.
    pub radius: f32,
    /// Of two bodies that give way to each other, the lighter moves more. Default: 1.
    pub mass: f32,
    /// One bit for each of 7 collision layers, so 0 to 127. Two bodies meet if they share one. Default: 1.
    pub layers: u32,
    /// Default: [`Yields::ToFriends`].
    pub yields: Yields,
    /// How far from its edge it looks for bodies to avoid. Further is smoother and costs more,
    /// and 0 turns avoidance off. Default: a few radii, more for a kind that is slow to brake or turn.
    pub foresight: Option<f32>,
    /// What it can cross on a map. Default: [`Class::ground`].
    pub class: Class,
}

impl<const D: usize> Default for Kind<D> {
    fn default() -> Self {
        Self {
            name: String::new(),
            max_speed: f32::INFINITY,
            min_speed: 0.0,
            max_accel: f32::INFINITY,
            max_brake: None,
            drag: 0.0,
            turn_rate: f32::INFINITY,
            turn_radius: 0.0,
            boids: None,
            vicsek: None,
            zones: None,
            rules: Vec::new(),
            lock: None,
            radius: 0.0,
            mass: 1.0,
            layers: 1,
            yields: Yields::ToFriends,
            foresight: None,
            class: Class::ground(),
        }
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
        self.vicsek.iter().try_for_each(|model| model.check(space))?;
        self.zones.iter().try_for_each(|model| model.check(space))?;
        check_between("rules", self.rules.len() as f32, 0.0, limits::RULES as f32)?;
        self.rules.iter().try_for_each(|rule| check_range("range", rule.range, space))
    }

    pub(crate) fn check(&self, dt: f32, space: &Space<D>) -> Result<()> {
        check_limit("max_speed", self.max_speed)?;
        check_amount("min_speed", self.min_speed)?;
        check_limit("max_accel", self.max_accel)?;
        check_limit("max_brake", self.max_brake.unwrap_or(0.0))?;
        check_amount("radius", self.radius)?;
        check_between("mass", self.mass, 1.0 / limits::MAGNITUDE, limits::MAGNITUDE)?;
        check_between("layers", self.layers as f32, 0.0, 127.0)?;
        check_amount("foresight", self.foresight.unwrap_or(0.0))?;
        check_amount("drag", self.drag)?;
        check_limit("turn_rate", self.turn_rate)?;
        check_amount("turn_radius", self.turn_radius)?;
        if self.min_speed > self.max_speed {
            let remedy = format!("keep it at or below the `max_speed` of {}", self.max_speed);
            return Err(Error::invalid("min_speed", self.min_speed, remedy));
        }
        self.check_model(space)?;
        self.lock.as_ref().map_or(Ok(()), |lock| lock.check(space))?;
        self.boids.as_ref().map_or(Ok(()), |boids| boids.check(dt, space))
    }
}
