//! Frame rates do not change the simulation, and what is drawn between steps is smooth.

use std::time::Duration;

use throng::{Clock, Instance, Kind, Pass, Scatter, Spawn, World2};

use crate::support::{assert_near, bird, steps, world, wrapped};

fn flock() -> World2 {
    let mut world = world(wrapped(30.0));
    let kind = world.add_kind(bird()).unwrap();
    world.scatter(Scatter::new(kind, 100).speed(6.0)).unwrap();
    world
}

#[test]
fn any_frame_rate_gives_the_same_states() {
    for rate in [20, 60, 144] {
        let mut world = flock();
        let mut clock = Clock::new(&world);
        let frames = (0..rate).map(|_| Duration::from_secs(1) / rate);
        for frame in frames.chain([Duration::ZERO, Duration::from_secs(2), Duration::MAX]) {
            let due = clock.advance(frame);
            assert!(due <= 8 && (0.0..=1.0).contains(&clock.blend()));
            steps(&mut world, due as usize);
        }
        assert!((75..=76).contains(&world.steps()), "{} steps at {rate} Hz", world.steps());
        assert_eq!(clock.advance(Duration::ZERO), 0, "dropped time stays dropped");
        let mut unclocked = flock();
        steps(&mut unclocked, world.steps() as usize);
        assert_eq!(world.state_hash(), unclocked.state_hash());
    }
}

#[test]
fn blending_takes_the_short_way_across_a_seam() {
    let mut world = world(wrapped::<2>(10.0).dt(1.0));
    let kind = world.add_kind(Kind::new()).unwrap();
    let id = world.spawn(Spawn::new(kind, [9.0, 5.0]).velocity([2.0, 0.0]).team(3)).unwrap();
    world.step();
    let newcomer = world.spawn(Spawn::new(kind, [4.0, 4.0])).unwrap();
    for (blend, x) in [(0.0, 9.0), (0.25, 9.5), (0.75, 0.5), (1.0, 1.0), (f32::NAN, 1.0)] {
        assert_near(world.agent(id).unwrap().blended_position(blend), [x, 5.0], 0.0);
        assert_near(world.agent(newcomer).unwrap().blended_position(blend), [4.0, 4.0], 0.0);
    }

    let mut instances = vec![Instance::default(); 9];
    world.write_instances(0.25, &mut instances);
    let floats: &[f32] = throng::bytemuck::cast_slice(&instances);
    assert_eq!((floats.len(), &floats[..7]), (16, &[9.5, 5.0, 0.0, 0.0, 1.0, 0.0, 0.0][..]));
    assert_eq!(instances[0].team, 3);
}

#[test]
fn only_the_passes_that_ran_have_a_time() {
    let mut world = flock();
    world.step();
    let stats = world.stats();
    assert!(!stats.time(Pass::Separation).is_zero() && stats.time(Pass::Goal).is_zero());
    assert!(stats.pairs_tested() > stats.neighbours() && stats.neighbours() > 3.0);
}
