//! A kind's settings in the form that the passes use: flat, finite, and scaled to one step.

use std::collections::BTreeSet;

use super::{
    Boids, Formulas, Kind, KindId, LockOn, Reaction, SharedRule, Solver, Status, Vicsek, Yields,
    Zones,
};
use crate::limits;
use crate::math::exact_sum::scale_for;
use crate::math::{Point, Space, Vector};

/// Stands for no limit on acceleration, while its products stay finite.
const ANY_ACCEL: f32 = 1e13;

/// A friend that has this many times a body's mass is heavy to it.
const HEAVY: f32 = 4.0;

/// A longer stride drives bodies deeper into each other, and the pushes go further. From a `stride` on,
/// in radii, these are the [`Body::rounds`] and the [`Body::reach`] that keep a queue's overlap low.
#[derive(Clone, Copy)]
struct Effort {
    stride: f32,
    rounds: f32,
    reach: f32,
}

const EFFORTS: [Effort; 4] = [
    Effort { stride: 0.0, rounds: 8.0, reach: 1.0 },
    Effort { stride: 0.27, rounds: 14.0, reach: 1.5 },
    Effort { stride: 0.36, rounds: 20.0, reach: 2.5 },
    Effort { stride: 0.5, rounds: 24.0, reach: 3.0 },
];

#[derive(Debug, Clone)]
pub(crate) struct Tuning<const D: usize> {
    pub min_speed: f32,
    pub max_speed: f32,
    pub max_accel: f32,
    pub max_brake: f32,
    /// The part of the velocity that drag leaves after a step.
    pub drag_factor: f32,
    /// Radians a step.
    pub max_turn: f32,
    pub turn_radius: f32,
    pub reverse_speed: f32,
    pub lock: Option<LockOn>,
    /// The cosines at the edges of the cones in which it acquires a target, and keeps one.
    pub lock_edge: f32,
    pub keep_edge: f32,
    pub body: Body,

    /// Negative for a kind without boids rules.
    pub range: f32,
    pub cohesion: f32,
    /// `alignment * horizon`, which makes a distance of a velocity.
    pub alignment_time: f32,
    /// Zero when separation is off.
    pub separation_range: f32,
    /// Turns a term of the separation sum into an integer.
    pub separation_scale: f32,
    /// From a sum at that scale to an offset.
    pub separation_weight: f32,
    pub goal: Point<D>,
    /// Zero when there is no goal.
    pub goal_weight: f32,
    /// The factor of `v` in the solve: the coasting offset less what the solver takes off.
    pub carry: f32,
    /// `2 / horizon²`.
    pub gain: f32,

    pub model: Model,
    /// The cosine at the edge of the view, times its own size. Below -1 when it sees all round.
    pub view: f32,
    /// Zero when all in range are flockmates.
    pub nearest: usize,
    pub cruise_speed: f32,
    /// `cruise_weight * horizon`, or zero.
    pub cruise_time: f32,
    pub wander: f32,
    pub margin: f32,
    /// Zero without a margin.
    pub margin_weight: f32,
    pub reactions: Vec<Reaction>,
    /// The other kinds that are its flockmates, in order. Its own may be among them.
    pub flocks_with: Vec<usize>,
    pub rules: Vec<SharedRule<D>>,
    /// They depend on the other kinds, so the state sets them.
    pub formulas: Formulas,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Model {
    /// The boids rules, or none.
    Offsets,
    Vicsek(Vicsek),
    Zones(Zones),
}

impl<const D: usize> Tuning<D> {
    pub fn new(kind: &Kind<D>, dt: f32, space: &Space<D>) -> Self {
        // Both models sum the headings of flockmates, as alignment sums their velocities.
        let (model, no_rules) = match (&kind.vicsek, &kind.zones) {
            (Some(model), _) => {
                let mut rules = Boids::new(model.range).alignment(1.0);
                rules.nearest = model.nearest;
                (Model::Vicsek(model.clone()), rules)
            }
            (_, Some(model)) => (
                Model::Zones(model.clone()),
                Boids::new(model.attraction).alignment(1.0).view(model.view),
            ),
            _ => (Model::Offsets, Boids::new(-1.0)),
        };
        // The optimiser would read absent rules and drop the result, which a host's valgrind reports.
        let boids = std::hint::black_box(kind.boids.as_ref().unwrap_or(&no_rules));
        let solver_time = match boids.solver {
            Solver::Kinematic => boids.horizon,
            Solver::Literal => 1.0,
        };
        let edge = libm::cosf(boids.view * 0.5);
        Self {
            min_speed: if model == Model::Offsets { kind.min_speed } else { kind.max_speed },
            max_speed: kind.max_speed.min(limits::MAGNITUDE),
            max_accel: kind.max_accel.min(ANY_ACCEL),
            max_brake: kind.braking().min(ANY_ACCEL),
            lock: kind.lock.clone(),
            lock_edge: kind.lock.as_ref().map_or(0.0, |lock| cone_edge(lock.half_angle)),
            keep_edge: kind
                .lock
                .as_ref()
                .map_or(0.0, |lock| cone_edge(lock.half_angle + lock.keep_angle)),
            body: Body::new(kind, dt),
            drag_factor: libm::expf(-kind.drag * dt),
            max_turn: (kind.turn_rate * dt).min(limits::MAGNITUDE),
            turn_radius: kind.turn_radius,
            reverse_speed: kind.reverse_speed.min(kind.max_speed),
            range: boids.range.min(limits::ANY_RANGE),
            cohesion: boids.cohesion,
            alignment_time: boids.alignment * boids.horizon,
            separation_range: if boids.separation > 0.0 { boids.separation_range } else { 0.0 },
            separation_scale: scale_for(boids.separation_range),
            separation_weight: boids.separation / scale_for(boids.separation_range),
            goal: boids.goal.map_or(Point::ZERO, |goal| space.wrapped(Vector(goal))),
            goal_weight: if boids.goal.is_some() { boids.goal_weight } else { 0.0 },
            carry: boids.coast * boids.horizon - solver_time,
            gain: 2.0 / (boids.horizon * boids.horizon),
            model,
            view: if edge < -0.999_999_5 { -2.0 } else { edge * edge.abs() },
            nearest: boids.nearest.unwrap_or(0),
            cruise_speed: boids.cruise_speed.unwrap_or(0.0),
            cruise_time: boids.cruise_speed.map_or(0.0, |_| boids.cruise_weight * boids.horizon),
            wander: boids.wander,
            margin: boids.margin,
            margin_weight: if boids.margin > 0.0 { boids.margin_weight } else { 0.0 },
            reactions: boids.reactions.clone(),
            flocks_with: BTreeSet::from_iter(kind.flocks_with().map(|kind| kind.index()))
                .into_iter()
                .collect(),
            rules: kind.rules.clone(),
            formulas: Formulas::default(),
        }
    }

    /// Whether it chooses a heading, and flies along that.
    pub fn aims(&self) -> bool {
        !matches!(self.model, Model::Offsets)
    }

    /// Whether some rule may set it in motion.
    pub fn is_steered(&self) -> bool {
        self.flocks() || !self.rules.is_empty() || self.formulas.steer
    }

    /// The range of each of the host's rules that has neighbours. The nearest few have no set distance.
    pub fn own_ranges(&self) -> impl Iterator<Item = f32> {
        let formulas = self.formulas.rules.iter().filter(|rule| rule.range >= 0.0);
        let formulas = formulas.map(|rule| if rule.nearest > 0 { 0.0 } else { rule.range });
        self.rules.iter().map(|rule| rule.range).chain(formulas)
    }

    /// Whether an agent of its `own` kind counts one of the `other` as a flockmate.
    pub fn accepts(&self, own: KindId, other: KindId) -> bool {
        own == other || self.flocks_with.contains(&other.index())
    }

    /// Whether it finds the same cohesion and alignment as `other` would in its place.
    pub fn flocks_as(&self, other: &Self) -> bool {
        let numbers =
            |it: &Self| [it.range, it.nearest as f32, it.view, it.cohesion, it.alignment_time];
        let zones = |it: &Self| match &it.model {
            Model::Zones(zones) => Some([zones.repulsion, zones.orientation]),
            _ => None,
        };
        (numbers(self), zones(self), self.aims()) == (numbers(other), zones(other), other.aims())
    }

    /// Whether it may start to move by itself, and so never sleeps.
    #[inline]
    pub fn never_rests(&self) -> bool {
        self.is_steered() || self.min_speed > 0.0
    }

    /// Whether it lacks the means to get anywhere. A scale of zero is a pause, and does not count.
    #[inline]
    pub fn is_immobile(&self) -> bool {
        [self.max_speed, self.max_accel, self.max_brake, self.max_turn].contains(&0.0)
    }

    #[inline]
    pub fn attack_range(&self) -> Option<f32> {
        self.lock.as_ref()?.attack_range
    }

    /// The range at which it fights under an order that may give one of its own.
    #[inline]
    pub fn reach(&self, given: Option<f32>) -> f32 {
        given.or(self.attack_range()).unwrap_or(0.0)
    }

    /// How far it leaves its way after an enemy.
    #[inline]
    pub fn leash(&self) -> f32 {
        self.lock.as_ref().map_or(0.0, |lock| lock.leash.unwrap_or(1.5 * lock.range))
    }

    #[inline]
    pub fn can_target(&self, kind: u32) -> bool {
        let targets = self.lock.as_ref().and_then(|lock| lock.targets.as_ref());
        targets.is_none_or(|kinds| kinds.contains(&KindId(kind as u16)))
    }

    /// How far it looks for flockmates and for those too near. The nearest few have no set distance.
    pub fn usual_reach(&self) -> f32 {
        if self.nearest > 0 { 0.0 } else { self.range }.max(self.separation_range)
    }

    pub fn flocks(&self) -> bool {
        self.range >= 0.0
    }
}

/// The cosine below which a bearing is outside a cone. A target exactly on the edge is inside.
fn cone_edge(half_angle: f32) -> f32 {
    libm::cosf(half_angle.min(std::f32::consts::PI)) - 5e-7
}

/// The settings of a kind's body.
#[derive(Debug, Clone)]
pub(crate) struct Body {
    pub radius: f32,
    pub mass: f32,
    pub yields: Yields,
    /// Its layers, and whether it is firm.
    pub status: Status,
    /// A body within this of its edge may be touched during the step.
    pub margin: f32,
    /// The furthest that contacts move it in a step.
    pub most_push: f32,
    /// The most rounds of contacts in a step, and the factor on the gap across which they are looked for.
    pub rounds: f32,
    pub reach: f32,
    pub foresight: f32,
    /// The seconds that it takes to go one radius, or one step if that is longer.
    pub beat: f32,
    /// The part of a change of course that it makes in one step.
    pub ease: f32,
    /// The steps from one choice of a course to the next: a whole number up to 8.
    pub period: f32,
}

impl Body {
    /// Whether a friend is so heavy that it is gone round, and not asked to step aside.
    #[inline]
    pub fn is_dwarfed_by(&self, other: &Self) -> bool {
        other.mass >= HEAVY * self.mass
    }

    fn new<const D: usize>(kind: &Kind<D>, dt: f32) -> Self {
        let radius = kind.radius;
        let speed = if kind.max_speed < limits::MAGNITUDE { kind.max_speed } else { radius / dt };
        let brake = kind.braking().max(1e-9);
        let turning = kind.turn_radius.max(speed / kind.turn_rate.max(1e-9));
        let reacting = (speed * speed / (2.0 * brake)).max(turning).max(2.0 * speed * dt);
        let foresight = (3.0 * radius + reacting).min(16.0 * radius);
        let beat = (radius / speed.max(1e-9)).max(dt);
        let stride = speed * dt / radius.max(1e-30);
        let Effort { rounds, reach, .. } =
            *EFFORTS.iter().rfind(|row| row.stride <= stride).unwrap_or(&EFFORTS[0]);
        let solid = Status::layers(kind.layers)
            .with(Status::FIRM, kind.yields == Yields::Never || kind.max_speed == 0.0);
        Self {
            radius,
            mass: kind.mass,
            yields: kind.yields,
            status: if radius > 0.0 { solid } else { Status::NONE },
            margin: (2.0 * speed * dt).clamp(0.2 * radius, 2.0 * radius),
            most_push: (0.95 * speed * dt).max(1e-3 * radius),
            rounds,
            reach,
            foresight: kind.foresight.unwrap_or(foresight),
            beat,
            period: libm::floorf(1.01 * beat / dt).clamp(1.0, 8.0),
            ease: (1.1 * dt / beat).min(1.0),
        }
    }
}
