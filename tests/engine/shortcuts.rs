//! The search keeps its lists, adds whole tiles at once, and gives rare kinds a scene of their own.
//! None of that may change a bit of what brute force finds.

use throng::glam::vec2;
use throng::{Boids, Boundary, Execution, Scatter, Settings, SimdLevel, Spawn, World2};

use crate::army::soldier;
use crate::support::{assert_same_bits, bird, rules, steps, wrapped};

fn seeing(range: f32) -> Boids<2> {
    let mut rules = rules();
    rules.range = range;
    rules
}

/// A world whose tiles are of the same width on every machine, and so test the same pairs.
fn narrow(settings: Settings<2>) -> World2 {
    World2::with_execution(settings, Execution::new().threads(1).simd(SimdLevel::Off)).unwrap()
}

/// A flock that has flown for long enough to keep its lists, and is then put through an `upset`
/// again and again, at every age of them.
fn upset(upset: impl Fn(&mut World2, usize)) {
    assert_same_bits(&wrapped::<2>(50.0), |world| {
        let kind = world.add_kind(bird()).unwrap();
        world.scatter(Scatter::new(kind, 1000).speed(6.0)).unwrap();
        for round in 0..6 {
            steps(world, 7);
            upset(world, round);
        }
        steps(world, 3);
    });
}

#[test]
fn a_teleport_or_a_nudge_is_noticed() {
    upset(|world, round| {
        let agent = world.agents().nth(round * 100).unwrap();
        let (id, hop) = (agent.id(), if round % 2 == 0 { 20.0 } else { 1.5 });
        world.teleport(id, agent.position() + vec2(hop, 0.0)).unwrap();
    });
}

#[test]
fn one_that_takes_the_row_of_another_is_noticed() {
    upset(|world, round| {
        let agent = world.agents().nth(round * 100).unwrap();
        let (id, kind) = (agent.id(), agent.kind());
        world.despawn(id).unwrap();
        world.spawn(Spawn::new(kind, [25.0, 25.0])).unwrap();
    });
}

#[test]
fn a_change_of_range_or_of_speed_is_noticed() {
    upset(|world, round| {
        let (id, more) = (world.kinds().next().unwrap().0, round as f32);
        let kind = match round % 3 {
            0 => bird().boids(seeing(6.0 + more)),
            1 => bird().boids(rules().separation_range(3.5)),
            _ => bird().boids(rules().separation_range(3.5)).max_speed(90.0).min_speed(40.0),
        };
        world.replace_kind(id, kind).unwrap();
    });
}

#[test]
fn a_rollback_is_noticed() {
    upset(|world, round| {
        let snapshot = world.snapshot();
        steps(world, 1 + round);
        world.restore(&snapshot);
    });
}

#[test]
fn two_streams_that_meet_head_on_at_full_speed() {
    let world = assert_same_bits(&Settings::<2>::new(), |world| {
        let kind = world.add_kind(bird().min_speed(8.0).max_accel(0.01)).unwrap();
        for agent in 0..600 {
            let (side, rank) = (if agent % 2 == 0 { 1.0 } else { -1.0 }, agent as f32);
            let spawn = Spawn::new(kind, [side * (3.0 + rank * 0.003), (agent / 2) as f32 * 0.6]);
            world.spawn(spawn.velocity([-8.0 * side, 0.0])).unwrap();
        }
        steps(world, 40);
    });
    assert!(world.stats().neighbours() > 15.0);
}

#[test]
#[ignore = "long"]
fn a_long_range_adds_whole_tiles() {
    for boundary in [Boundary::Wrap, Boundary::Open] {
        let settings = Settings::<2>::new().size([56.0; 2]).boundary(boundary);
        let play = |world: &mut World2| {
            let kind = world.add_kind(bird().boids(seeing(22.0))).unwrap();
            world.scatter(Scatter::new(kind, 3001).speed(6.0)).unwrap();
            steps(world, 10);
        };
        assert_same_bits(&settings, play);
        let mut world = narrow(settings);
        play(&mut world);
        assert!(world.stats().pairs_tested() < world.stats().neighbours(), "{:?}", world.stats());
    }
}

#[test]
fn a_heap_with_more_contacts_than_a_job_keeps_parts_all_the_same() {
    let world = assert_same_bits(&Settings::<2>::new().dt(0.1), |world| {
        let kind = world.add_kind(soldier()).unwrap();
        world.scatter(Scatter::new(kind, 1100).within([0.0, 0.0], [11.0, 11.0])).unwrap();
        steps(world, 3);
    });
    assert!(world.stats().contacts() > 20 * 1100, "{}", world.stats().contacts());
}

#[test]
fn rare_kinds_that_look_far_do_not_widen_the_search_of_the_rest() {
    let play = |world: &mut World2| {
        let scout = bird().boids(seeing(30.0).view(5.0));
        let shy = bird().boids(rules().nearest(5));
        let kinds = [(bird(), 2500), (scout, 150), (shy, 40)].map(|(kind, count)| {
            let kind = world.add_kind(kind).unwrap();
            world.scatter(Scatter::new(kind, count).speed(6.0)).unwrap()
        });
        steps(world, 8);
        world.despawn_many(&kinds[1][..20]).unwrap();
        steps(world, 8);
    };
    assert_same_bits(&wrapped(80.0), play);
    let mut world = narrow(wrapped(80.0));
    play(&mut world);
    assert!(world.stats().pairs_tested() < 150.0, "{:?}", world.stats());
}
