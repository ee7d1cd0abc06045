//! Each rule and each limit does what a hand calculation says.

use std::f32::consts::{FRAC_PI_2, PI};

use throng::glam::Vec2;
use throng::{Boids, Boundary, Kind, Scatter, Settings, Solver, Spawn};

use crate::support::{assert_near, rules, steps, world, wrapped};

/// The first acceleration of each boid, given its position and velocity.
fn accelerations(
    settings: Settings<2>,
    rules: Boids<2>,
    boids: &[([f32; 2], [f32; 2])],
) -> Vec<Vec2> {
    let mut world = world(settings.dt(0.125));
    let kind = world.add_kind(Kind::new().boids(rules)).unwrap();
    for &(position, velocity) in boids {
        world.spawn(Spawn::new(kind, position).velocity(velocity)).unwrap();
    }
    world.step();
    world
        .agents()
        .zip(boids)
        .map(|(agent, &(_, before))| (agent.velocity() - Vec2::from(before)) * 8.0)
        .collect()
}

const THREE: [([f32; 2], [f32; 2]); 3] =
    [([0.0, 0.0], [1.0, 0.0]), ([1.0, 0.0], [0.0, 2.0]), ([0.0, 3.0], [3.0, 2.0])];

#[test]
fn three_boids_with_one_rule_at_a_time() {
    let first = |rules| accelerations(Settings::new(), rules, &THREE)[0];
    assert_near(first(Boids::new(5.0)), [0.0, 0.0], 0.0);
    assert_near(first(Boids::new(5.0).cohesion(0.5)), [0.5, 1.5], 1e-5);
    assert_near(first(Boids::new(5.0).separation(2.0).separation_range(4.0)), [-12.0, -4.0], 1e-5);
    assert_near(first(Boids::new(5.0).alignment(0.5)), [0.5, 2.0], 1e-5);
    assert_near(first(Boids::new(5.0).goal([10.0, -5.0]).goal_weight(0.1)), [2.0, -1.0], 1e-5);
}

#[test]
fn a_flockmate_exactly_at_the_range_counts() {
    assert_near(
        accelerations(Settings::new(), Boids::new(3.0).cohesion(1.0), &THREE)[2],
        [0.0, -6.0],
        1e-5,
    );
}

#[test]
fn a_huge_range_or_a_far_origin_costs_no_precision() {
    let usual = accelerations(Settings::new(), rules(), &THREE);
    let mut wide = rules();
    wide.range = 1e9;
    let far = THREE.map(|([x, y], velocity)| ([x + 4e6, y - 4e6], velocity));
    for other in [
        accelerations(Settings::new(), wide, &THREE),
        accelerations(Settings::new(), rules(), &far),
    ] {
        other
            .into_iter()
            .zip(&usual)
            .for_each(|(found, &expected)| assert_near(found, expected, 2e-5));
    }
}

#[test]
fn a_pair_across_the_seam_steers_as_a_pair_in_mid_world() {
    let pair = |a: f32, b: f32| [([a, 50.0], [1.0, 2.0]), ([b, 50.0], [-1.0, 0.5])];
    let alone = Boids::new(4.0);
    let each = [
        alone.clone().cohesion(1.0),
        alone.clone().separation(1.0).separation_range(2.0),
        alone.clone().alignment(1.0),
    ];
    let mut cases = each.map(|rules| (rules.clone(), rules)).to_vec();
    cases.push((alone.clone().goal([97.0, 50.0]), alone.goal([47.0, 50.0])));
    for (at_seam, in_middle) in cases {
        let expected = accelerations(wrapped(100.0), in_middle, &pair(50.5, 49.5));
        assert!(expected[0].length() > 0.1);
        for (found, expected) in
            accelerations(wrapped(100.0), at_seam, &pair(0.5, 99.5)).into_iter().zip(expected)
        {
            assert_near(found, expected, 2e-5);
        }
    }
}

#[test]
fn a_range_near_half_the_world_counts_each_neighbour_once() {
    let mut world = world(wrapped::<2>(100.0));
    let kind = world.add_kind(Kind::new().boids(Boids::new(49.0))).unwrap();
    for x in [0.0, 25.0, 50.0, 75.0] {
        world.spawn(Spawn::new(kind, [x, 1.0])).unwrap();
    }
    world.step();
    assert_eq!(world.stats().neighbours(), 2.0);
    for range in [50.0, 51.0] {
        let refusal = world.add_kind(Kind::new().boids(Boids::new(range))).unwrap_err();
        assert!(matches!(refusal, throng::Error::RangeTooLarge { .. }), "{refusal}");
    }
}

#[test]
fn asked_to_reverse_it_turns_left_by_the_limit() {
    let mut world = world(Settings::<3>::new().dt(0.1));
    let rules = Boids::new(1.0).goal([0.0, -1e6, 0.0]).goal_weight(1.0);
    let kind = world.add_kind(Kind::new().max_speed(1.0).turn_rate(1.0).boids(rules)).unwrap();
    let mut flat = crate::support::world(Settings::<2>::new().dt(0.1));
    let rules = Boids::new(1.0).goal([0.0, -1e6]).goal_weight(1.0);
    let flat_kind = flat.add_kind(Kind::new().max_speed(1.0).turn_rate(1.0).boids(rules)).unwrap();
    let id = world.spawn(Spawn::new(kind, [0.0; 3]).heading(FRAC_PI_2)).unwrap();
    let flat_id = flat.spawn(Spawn::new(flat_kind, [0.0; 2]).heading(FRAC_PI_2)).unwrap();
    for step in 1..=40 {
        world.step();
        flat.step();
        let expected = Vec2::from_angle(FRAC_PI_2 + (step as f32 * 0.1).min(PI));
        assert_near(flat.agent(flat_id).unwrap().direction(), expected, 2e-5);
        assert_near(world.agent(id).unwrap().direction(), expected.extend(0.0), 2e-5);
    }
}

#[test]
fn a_lone_boid_that_does_not_coast_settles_on_its_goal() {
    let rules = Boids::new(1.0).coast(0.0).goal([10.0, 0.0]).goal_weight(1.0);
    assert_near(
        accelerations(Settings::new(), rules.clone(), &[([0.0; 2], [1.0, 2.0])])[0],
        [18.0, -4.0],
        1e-5,
    );

    let mut world = world(Settings::new());
    let kind = world.add_kind(Kind::new().boids(rules)).unwrap();
    let id = world.spawn(Spawn::new(kind, [0.0; 2])).unwrap();
    let mut furthest = 0_f32;
    for _ in 0..1200 {
        world.step();
        furthest = furthest.max(world.agent(id).unwrap().position().x);
    }
    assert!((10.3..10.6).contains(&furthest), "{furthest}");
    assert_near(world.agent(id).unwrap().position(), [10.0, 0.0], 1e-4);
}

#[test]
fn only_the_literal_solver_disturbs_a_coasting_boid() {
    let coasting = |solver| {
        accelerations(
            Settings::new(),
            Boids::new(1.0).horizon(2.0).solver(solver),
            &[([0.0; 2], [4.0, 0.0])],
        )
    };
    assert_near(coasting(Solver::Kinematic)[0], [0.0, 0.0], 0.0);
    assert_near(coasting(Solver::Literal)[0], [2.0, 0.0], 1e-6);
}

#[test]
fn drag_is_the_same_at_any_step_and_a_stopped_agent_keeps_its_heading() {
    for count in [1, 10, 240] {
        let mut world = world(Settings::new().dt(1.0 / count as f32));
        let kind = world.add_kind(Kind::new().drag(2.0)).unwrap();
        let id = world.spawn(Spawn::new(kind, [0.0; 2]).velocity([0.0, 5.0])).unwrap();
        steps(&mut world, count);
        assert_near(world.agent(id).unwrap().velocity(), [0.0, 5.0 * libm::expf(-2.0)], 2e-5);
        steps(&mut world, count * 60);
        assert_near(world.agent(id).unwrap().velocity(), [0.0, 0.0], 0.0);
        assert_near(world.agent(id).unwrap().direction(), [0.0, 1.0], 1e-6);
    }
}

#[test]
fn nobody_leaves_a_closed_world_at_any_speed() {
    for boundary in [Boundary::Wrap, Boundary::Bounce] {
        let mut world = world(Settings::new().size([7.3, 0.1]).boundary(boundary));
        let kind = world.add_kind(Kind::new()).unwrap();
        for speed in [1e-3, 5.0, 1e4, 1e9] {
            world.scatter(Scatter::new(kind, 50).speed(speed)).unwrap();
        }
        for _ in 0..100 {
            world.step();
            let inside =
                |at: Vec2| at.cmpge(Vec2::ZERO).all() && at.cmple(Vec2::new(7.3, 0.1)).all();
            assert!(world.agents().all(|agent| inside(agent.position())));
        }
    }
}
