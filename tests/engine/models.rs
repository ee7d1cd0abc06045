//! The published models and the further boids rules do what their definitions say.

use std::f32::consts::{PI, TAU};

use throng::glam::{Vec2, Vec3, vec2};
use throng::{Boids, Kind, Scatter, Settings, Spawn, Vicsek, World2, Zones};

use crate::support::{assert_near, assert_same_bits, bird, rules, steps, world, wrapped};

/// The world after one step of agents at these places, with these headings and speed 1.
fn stepped(kind: Kind<2>, agents: &[([f32; 2], f32)]) -> World2 {
    let mut world = world(Settings::new().dt(0.25));
    let kind = world.add_kind(kind).unwrap();
    for &(at, degrees) in agents {
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        world.spawn(Spawn::new(kind, at).velocity([cos, sin])).unwrap();
    }
    world.step();
    world
}

fn first_velocity(world: &World2) -> Vec2 {
    world.agents().next().unwrap().velocity()
}

#[test]
fn vicsek_takes_the_mean_heading_with_its_own_and_moves_along_it() {
    let world = stepped(
        Kind::new().max_speed(2.0).vicsek(Vicsek::new(1.0)),
        &[([0.0, 0.0], 0.0), ([0.5, 0.0], 90.0), ([0.0, 1.0], 90.0), ([1.1, 0.0], 200.0)],
    );
    let heading = vec2(1.0, 2.0).normalize();
    assert_near(first_velocity(&world), heading * 2.0, 1e-5);
    assert_near(world.agents().next().unwrap().position(), heading * 0.5, 1e-5);
}

#[test]
fn noise_has_the_width_and_the_deviation_asked_for() {
    let angles = |kind: Kind<3>| {
        let mut world = world(Settings::<3>::new());
        let kind = world.add_kind(kind.max_speed(1.0)).unwrap();
        world.scatter(Scatter::new(kind, 20_000).within([0.0; 3], [1e4; 3])).unwrap();
        world.step();
        assert!(
            world.agents().map(|agent| agent.direction().with_x(0.0)).sum::<Vec3>().length()
                < 400.0
        );
        world.agents().map(|agent| libm::acosf(agent.direction().x.min(1.0))).collect::<Vec<_>>()
    };
    let cone = angles(Kind::new().vicsek(Vicsek::new(0.1).noise(PI)));
    assert_near([cone.iter().copied().fold(0.0, f32::max)], [PI / 2.0], 1e-3);
    // Half of a hemisphere's area is within 60 degrees of its pole.
    assert_near(
        [cone.iter().filter(|&&angle| angle < PI / 3.0).count() as f32 / 20_000.0],
        [0.5],
        0.015,
    );
    let normal = angles(Kind::new().zones(Zones::new(0.0, 0.0, 0.1).noise(0.2)));
    assert_near(
        [(normal.iter().map(|angle| angle * angle).sum::<f32>() / 20_000.0).sqrt()],
        [0.2],
        0.004,
    );
}

#[test]
fn zones_normalise_each_term_and_repulsion_overrides_even_from_behind() {
    let fish = Kind::new().max_speed(1.0).zones(Zones::new(1.0, 3.0, 9.0).view(1.5 * PI));
    let mut school = vec![
        ([0.0, 0.0], 0.0),
        ([2.0, 0.0], 90.0),
        ([0.0, 2.0], 90.0),
        ([5.0, 0.0], 270.0),
        ([-5.0, 1.0], 0.0),
    ];
    assert_near(first_velocity(&stepped(fish.clone(), &school)), Vec2::ONE.normalize(), 1e-5);
    school.push(([-0.4, 0.3], 0.0));
    assert_near(first_velocity(&stepped(fish, &school)), [0.8, -0.6], 1e-5);
}

#[test]
fn a_boid_sees_only_its_view_and_follows_only_its_nearest() {
    let agents = [
        ([0.0, 0.0], 0.0),
        ([0.0, 2.0], 0.0),
        ([0.0, -2.0], 0.0),
        ([-1.0, 0.0], 0.0),
        ([3.0, 0.0], 0.0),
    ];
    let offset = |rules: Boids<2>| {
        (first_velocity(&stepped(Kind::new().boids(rules.cohesion(0.5)), &agents)) - Vec2::X) * 4.0
    };
    assert_near(offset(Boids::new(4.0).view(1.5 * PI)), [1.0, 0.0], 1e-5);
    // The tie at distance 2 goes to the lower id.
    assert_near(offset(Boids::new(f32::INFINITY).nearest(2)), [-0.5, 1.0], 1e-5);
    assert_near(offset(Boids::new(1.5).nearest(3)), [-1.0, 0.0], 1e-5);
    assert_near(offset(Boids::new(f32::INFINITY).nearest(7)), [0.5, 0.0], 1e-5);
}

#[test]
fn the_nearest_are_those_that_a_query_finds() {
    let mut world = world(wrapped::<2>(60.0).dt(0.5));
    let kinds = [7, 3].map(|count| {
        world
            .add_kind(Kind::new().boids(Boids::new(f32::INFINITY).nearest(count).cohesion(1.0)))
            .unwrap()
    });
    world.scatter(Scatter::new(kinds[0], 900).within([0.0; 2], [9.0; 2])).unwrap();
    world.scatter(Scatter::new(kinds[1], 40)).unwrap();
    world
        .spawn_many(
            &(0..400)
                .map(|n| Spawn::new(kinds[0], [30.0 + (n % 20) as f32, (n / 20) as f32 * 3.0]))
                .collect::<Vec<_>>(),
        )
        .unwrap();
    let expected: Vec<Vec2> = world
        .agents()
        .map(|agent| {
            let mates = world
                .query()
                .filter(|other| other.kind() == agent.kind() && other.id() != agent.id());
            let mates = mates.k_nearest(agent.position(), [7, 3][agent.kind().index()]).unwrap();
            let offsets = mates
                .iter()
                .map(|mate| world.agent(mate.id).unwrap().position() - agent.position());
            offsets.map(|offset| offset - (offset / 60.0).round() * 60.0).sum::<Vec2>()
                / mates.len() as f32
        })
        .collect();
    world.step();
    world
        .agents()
        .zip(expected)
        .for_each(|(agent, expected)| assert_near(agent.velocity(), expected, 1e-3));
}

#[test]
fn boids_flee_pursue_cruise_and_keep_off_the_margin() {
    let mut world = world(Settings::<2>::new().dt(0.25).size([100.0; 2]));
    let hawk = world.add_kind(Kind::new()).unwrap();
    let prey = world.add_kind(Kind::new().boids(Boids::new(0.0).flee(hawk, 10.0, 0.5))).unwrap();
    world.replace_kind(hawk, Kind::new().boids(Boids::new(0.0).pursue(prey, 20.0, 1.0))).unwrap();
    let walker =
        world.add_kind(Kind::new().boids(Boids::new(0.0).cruise_speed(4.0).margin(10.0))).unwrap();
    world
        .spawn_many(
            &[
                (hawk, [50.0, 50.0]),
                (prey, [54.0, 50.0]),
                (prey, [50.0, 62.0]),
                (walker, [50.0, 97.0]),
            ]
            .map(|(kind, at)| Spawn::new(kind, at)),
        )
        .unwrap();
    world.step();
    let offsets: Vec<_> = world.agents().map(|agent| agent.velocity() * 2.0).collect();
    assert_eq!(offsets, [vec2(4.0, 0.0), vec2(3.0, 0.0), Vec2::ZERO, vec2(2.0, -14.0)]);
    steps(&mut world, 40);
    assert_near([world.agents().last().unwrap().speed()], [4.0], 1e-2);
}

#[test]
fn a_goal_goes_round_its_path_and_wander_drifts_smoothly() {
    let mut world = world(Settings::<2>::new());
    let tight = Boids::new(0.0).coast(0.0).horizon(0.05).goal_weight(1.0);
    for rules in [
        tight.goal([0.0, 0.0]).goal_path(vec![[10.0, 0.0], [10.0, 10.0]]).goal_speed(2.0),
        Boids::new(0.0).wander(1.0),
    ] {
        let kind = world.add_kind(Kind::new().boids(rules)).unwrap();
        world.spawn(Spawn::new(kind, [0.0, 0.0])).unwrap();
    }
    let velocities = [(); 450].map(|()| {
        world.step();
        world.agents().last().unwrap().velocity()
    });
    assert_near(world.agents().next().unwrap().position(), [10.0, 4.9], 0.05);
    let accelerations: Vec<Vec2> =
        velocities.windows(2).map(|pair| (pair[1] - pair[0]) * 60.0).collect();
    assert!(
        accelerations
            .windows(2)
            .all(|pair| pair[0].distance(pair[1]) < 0.07 && pair[0].length() < 2.01)
    );
    assert!(accelerations.iter().any(|later| later.distance(accelerations[0]) > 1.0));
}

#[test]
fn every_model_in_one_world_has_the_same_bits_everywhere() {
    assert_same_bits(&wrapped::<3>(30.0).dt(0.1), |world| {
        let rare =
            world.add_kind(Kind::new().max_speed(3.0).vicsek(Vicsek::new(3.0).noise(1.0))).unwrap();
        let fish = world
            .add_kind(
                Kind::new()
                    .max_speed(3.0)
                    .turn_rate(1.0)
                    .zones(Zones::new(0.7, 2.0, 5.0).view(4.0).noise(0.1)),
            )
            .unwrap();
        let wary =
            world
                .add_kind(bird().boids(
                    rules().view(3.0).wander(1.0).flee(rare, 6.0, 1.0).pursue(fish, 3.0, 0.3),
                ))
                .unwrap();
        let starling =
            world.add_kind(bird().boids(rules().nearest(7).cruise_speed(5.0).margin(2.0))).unwrap();
        for (kind, count) in [(rare, 150), (fish, 1100), (wary, 1100), (starling, 1100)] {
            world.scatter(Scatter::new(kind, count).speed(3.0)).unwrap();
        }
        steps(world, 6);
    });
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let mut world = world(Settings::<2>::new());
    for (kind, setting) in [
        (Kind::new().vicsek(Vicsek::new(1.0)), "max_speed"),
        (bird().vicsek(Vicsek::new(1.0)), "vicsek"),
        (Kind::new().max_speed(1.0).vicsek(Vicsek::new(1.0).noise(2.0 * TAU)), "noise"),
        (Kind::new().max_speed(1.0).zones(Zones::new(1.0, 5.0, 4.0)), "attraction"),
        (Kind::new().boids(rules().nearest(0)), "nearest"),
        (Kind::new().boids(rules().margin(1.0)), "margin"),
    ] {
        assert_eq!(world.add_kind(kind).unwrap_err().setting(), Some(setting));
    }
}
