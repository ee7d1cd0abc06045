//! The engine computes the documented model: here it is again in plain `f64`, over every pair.

use proptest::prelude::*;
use throng::glam::{DVec3, Vec3};
use throng::{Boids, Boundary, Dim, Dimension, Kind, Scatter, Settings, Solver, World};

use crate::support::{seeded, world};

#[derive(Debug, Clone, Copy)]
struct Boid {
    kind: usize,
    position: DVec3,
    velocity: DVec3,
    heading: DVec3,
}

fn widen<const D: usize>(vector: impl Into<[f32; D]>) -> DVec3 {
    let vector = vector.into();
    Vec3::from_array(std::array::from_fn(|axis| vector.get(axis).copied().unwrap_or(0.0)))
        .as_dvec3()
}

fn read<const D: usize>(world: &World<D>) -> Vec<Boid>
where
    Dim<D>: Dimension<D>,
{
    let boid = |agent: throng::Agent<'_, D>| Boid {
        kind: agent.kind().index(),
        position: widen(agent.position()),
        velocity: widen(agent.velocity()),
        heading: widen(agent.direction()),
    };
    world.agents().map(boid).collect()
}

fn shortest<const D: usize>(settings: &Settings<D>, d: DVec3) -> DVec3 {
    let side = f64::from(settings.size.unwrap()[0]);
    if settings.boundary == Boundary::Wrap { d - (d / side).round() * side } else { d }
}

/// Agent `me` after a step, and how many flockmates it had.
fn step<const D: usize>(
    settings: &Settings<D>,
    kind: &Kind<D>,
    all: &[Boid],
    me: usize,
) -> (Boid, usize) {
    let (Boid { position: p, velocity: v, heading, .. }, dt) = (all[me], f64::from(settings.dt));
    let (mut a, mut count) = (DVec3::ZERO, 0);
    if let Some(rules) = &kind.boids {
        let others = all.iter().enumerate().filter(|&(other, _)| other != me);
        let others: Vec<_> =
            others.map(|(_, other)| (shortest(settings, other.position - p), other)).collect();
        let mates = || {
            others
                .iter()
                .filter(|(d, other)| other.kind == all[me].kind && d.length() <= rules.range.into())
        };
        count = mates().count();
        let n = count.max(1) as f64;
        let (t, near) = (f64::from(rules.horizon), f64::from(rules.separation_range));

        let r1 = f64::from(rules.cohesion) * mates().map(|(d, _)| *d).sum::<DVec3>() / n;
        let pushes = others
            .iter()
            .filter(|(d, _)| d.length() < near)
            .map(|(d, _)| -d.normalize() * (near - d.length()));
        let r2 = f64::from(rules.separation) * pushes.sum::<DVec3>();
        let matching = mates().map(|(_, other)| other.velocity - v).sum::<DVec3>() / n;
        let r3 = f64::from(rules.coast) * v + f64::from(rules.alignment) * matching;
        let r4 = rules.goal.map_or(DVec3::ZERO, |goal| {
            f64::from(rules.goal_weight) * shortest(settings, widen(goal) - p)
        });
        let covered = if rules.solver == Solver::Literal { v } else { v * t };
        a = (2.0 * (r1 + r2 + r4 + r3 * t - covered) / (t * t))
            .clamp_length_max(kind.max_accel.into());
    }
    let u = (v + a * dt) * libm::exp(-f64::from(kind.drag) * dt);
    let speed = u.length().clamp(kind.min_speed.into(), kind.max_speed.into());
    let limit = (f64::from(kind.turn_rate) * dt)
        .min((v.length() + speed) / 2.0 * dt / f64::from(kind.turn_radius));
    let mut heading = heading.rotate_towards(u.normalize(), limit).normalize();
    let mut position = p + (v + heading * speed) / 2.0 * dt;
    let side = f64::from(settings.size.unwrap()[0]);
    for axis in (0..D).filter(|_| settings.boundary == Boundary::Bounce) {
        if !(0.0..=side).contains(&position[axis]) {
            position[axis] = 2.0 * position[axis].clamp(0.0, side) - position[axis];
            heading[axis] = -heading[axis];
        }
    }
    (Boid { position, velocity: heading * speed, heading, ..all[me] }, count)
}

pub fn any_boundary() -> impl Strategy<Value = Boundary> {
    prop::sample::select(vec![Boundary::Open, Boundary::Wrap, Boundary::Bounce])
}

pub fn any_kind<const D: usize>() -> impl Strategy<Value = Kind<D>> {
    let weights = prop::array::uniform4(0.0..2_f32);
    let rules = (0.5..6_f32, 0.0..3_f32, weights, 0.0..1_f32, 0.5..2_f32, any::<[bool; 2]>())
        .prop_map(
            |(
                range,
                near,
                [cohesion, separation, alignment, goal],
                coast,
                horizon,
                [seeks, literal],
            )| {
                let rules = Boids::new(range)
                    .separation_range(near)
                    .cohesion(cohesion)
                    .separation(separation);
                let rules =
                    rules.alignment(alignment).goal_weight(goal).coast(coast).horizon(horizon);
                let rules = rules.solver(if literal { Solver::Literal } else { Solver::Kinematic });
                if seeks { rules.goal([3.0; D]) } else { rules }
            },
        );
    let limit = |most: f32| prop_oneof![Just(f32::INFINITY), most / 4.0..most];
    let limits = (
        0.0..2_f32,
        limit(10.0),
        limit(40.0),
        0.0..1_f32,
        limit(3.0),
        prop_oneof![Just(0.0), 1.0..9_f32],
    );
    (limits, prop::option::weighted(0.85, rules)).prop_map(
        |((slowest, fastest, accel, drag, rate, radius), rules)| {
            let mut kind =
                Kind::new().min_speed(slowest).max_speed(fastest).max_accel(accel).drag(drag);
            kind.boids = rules;
            kind.turn_rate(rate).turn_radius(radius)
        },
    )
}

fn check<const D: usize>(boundary: Boundary, seed: u64, kinds: &[Kind<D>])
where
    Dim<D>: Dimension<D>,
{
    let settings = Settings::new().size([14.0; D]).boundary(boundary).seed(seed).dt(0.05);
    let mut world = world(settings.clone());
    for kind in kinds {
        let kind = world.add_kind(kind.clone()).unwrap();
        world.scatter(Scatter::new(kind, 50).speed(5.0)).unwrap();
    }
    for _ in 0..5 {
        let before = read(&world);
        world.step();
        let mut mates = 0;
        for (me, found) in read(&world).into_iter().enumerate() {
            let (expected, count) = step(&settings, &kinds[found.kind], &before, me);
            mates += count;
            let errors = [
                shortest(&settings, found.position - expected.position),
                found.velocity - expected.velocity,
                found.heading - expected.heading,
            ];
            assert!(
                errors.iter().all(|error| error.length() < 2e-4),
                "{found:?} is not {expected:?}"
            );
        }
        assert_eq!(world.stats().neighbours(), mates as f64 / before.len() as f64);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn in_2d(boundary in any_boundary(), seed: u64, kinds in prop::collection::vec(any_kind::<2>(), 1..4)) {
        check(boundary, seed, &kinds);
    }

    #[test]
    fn in_3d(boundary in any_boundary(), seed: u64, kinds in prop::collection::vec(any_kind::<3>(), 1..4)) {
        check(boundary, seed, &kinds);
    }
}
