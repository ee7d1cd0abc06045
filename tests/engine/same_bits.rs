//! The state depends on the inputs alone: not on the index, the SIMD level or the thread count.

use proptest::prelude::*;
use throng::{Boids, Boundary, Dim, Dimension, Kind, Order, Scatter, Settings, Spawn, World};

use crate::army::{soldier, walled};
use crate::reference::{any_boundary, any_kind};
use crate::support::{assert_near, assert_same_bits, bird, rules, seeded, steps, world, wrapped};

fn flock_at<const D: usize>(settings: &Settings<D>, points: &[[f32; D]]) -> World<D>
where
    Dim<D>: Dimension<D>,
{
    assert_same_bits(settings, |world| {
        let kind = world.add_kind(bird()).unwrap();
        world
            .spawn_many(&points.iter().map(|&at| Spawn::new(kind, at)).collect::<Vec<_>>())
            .unwrap();
        steps(world, 12);
    })
}

fn lattice(count: usize, row: usize, spacing: f32) -> Vec<[f32; 2]> {
    (0..count)
        .map(|agent| [(agent % row) as f32 * spacing, (agent / row) as f32 * spacing])
        .collect()
}

#[test]
fn counts_round_a_tile() {
    for count in [0, 1, 7, 8, 9, 15, 16, 17, 129, 1025] {
        assert_eq!(flock_at(&Settings::new(), &lattice(count, 20, 0.9)).len(), count);
    }
}

#[test]
fn a_lattice_whose_neighbours_lie_exactly_at_the_range() {
    flock_at(&wrapped(60.0), &lattice(900, 30, 2.0));
}

#[test]
fn a_line_and_a_flat_sheet() {
    flock_at(&Settings::new(), &lattice(1000, 1, 0.3));
    let sheet: Vec<_> = lattice(1000, 32, 1.0).into_iter().map(|[x, y]| [x, y, 0.0]).collect();
    flock_at(&wrapped(32.0), &sheet);
}

#[test]
fn one_agent_very_far_away() {
    let mut points = lattice(500, 20, 1.1);
    points.extend([[1e9, -1e9], [1e9, -1e9], [-3e7, 5.0]]);
    flock_at(&Settings::new(), &points);
}

#[test]
fn a_thousand_on_a_point_part() {
    let world = flock_at(&Settings::new(), &[[5.0, 5.0, 5.0]; 1000]);
    for agent in world.agents() {
        assert_eq!(world.query().within_radius(agent.position(), 0.0).unwrap().len(), 1);
    }
}

#[test]
fn two_on_a_point_part_in_opposite_directions_that_follow_the_seed() {
    let parting = |seed| {
        let mut world = world(Settings::<2>::new().seed(seed));
        let kind = world.add_kind(Kind::new().boids(rules())).unwrap();
        let ids = world.spawn_many(&[Spawn::new(kind, [3.0, 4.0]); 2]).unwrap();
        world.step();
        let [first, second] = [0, 1].map(|which| world.agent(ids[which]).unwrap().velocity());
        assert_eq!(first, -second);
        assert_near([first.length()], [2.0 * 3.0 * 1.5 / 60.0], 1e-6);
        first
    };
    assert_ne!(parting(1), parting(2));
}

#[test]
fn sums_over_a_dense_crowd_do_not_overflow() {
    let mut world = world(Settings::<2>::new().dt(0.25));
    let kind = world.add_kind(Kind::new().boids(Boids::new(4.0).cohesion(1.0))).unwrap();
    let wary = world
        .add_kind(Kind::new().boids(Boids::new(0.0).separation(1.0).separation_range(4.0)))
        .unwrap();
    let crowd = world.add_kind(Kind::new()).unwrap();
    let drawn = world.spawn(Spawn::new(kind, [96.0, 0.0])).unwrap();
    world.spawn_many(&vec![Spawn::new(kind, [100.0, 0.0]); 5000]).unwrap();
    let pushed = world.spawn(Spawn::new(wary, [0.5, 0.0])).unwrap();
    world.spawn_many(&vec![Spawn::new(crowd, [0.0, 0.0]); 100_000]).unwrap();
    world.step();
    assert_near(world.agent(drawn).unwrap().velocity(), [2.0, 0.0], 1e-5);
    assert_near(world.agent(pushed).unwrap().velocity(), [175_000.0, 0.0], 0.1);
}

#[test]
fn a_flock_large_enough_to_share_between_threads() {
    let world = assert_same_bits(&wrapped::<2>(110.0), |world| {
        let kind = world.add_kind(bird()).unwrap();
        world.scatter(Scatter::new(kind, 5000).speed(6.0)).unwrap();
        steps(world, 30);
    });
    assert!((19.0..23.0).contains(&world.stats().neighbours()));
}

#[test]
fn the_hash_sees_one_bit() {
    let hash = |x: f32| flock_at(&Settings::new(), &[[x, 0.0], [50.0, 0.0]]).state_hash();
    assert_ne!(hash(1000.0), hash(1000_f32.next_up()));
}

fn churn<const D: usize>(boundary: Boundary, seed: u64, side: f32, kinds: &[(Kind<D>, usize)])
where
    Dim<D>: Dimension<D>,
{
    assert_same_bits(
        &Settings::new().size([side; D]).boundary(boundary).seed(seed).dt(0.08),
        |world| {
            let ids: Vec<_> =
                kinds.iter().map(|(kind, _)| world.add_kind(kind.clone()).unwrap()).collect();
            for round in 0..3 {
                for (&kind, (_, count)) in ids.iter().zip(kinds) {
                    world.scatter(Scatter::new(kind, count >> (3 * round)).speed(6.0)).unwrap();
                }
                steps(world, 3);
                let doomed: Vec<_> =
                    world.agents().map(|agent| agent.id()).step_by(40 >> (2 * round)).collect();
                world.despawn_many(&doomed).unwrap();
                world.step();
            }
        },
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn through_spawns_and_despawns_in_2d(
        boundary in any_boundary(), seed: u64, side in 13.0..150_f32,
        kinds in prop::collection::vec((any_kind::<2>(), 0..2000_usize), 1..4),
    ) {
        churn(boundary, seed, side, &kinds);
    }

    #[test]
    fn through_spawns_and_despawns_in_3d(
        boundary in any_boundary(), seed: u64, side in 13.0..50_f32,
        kinds in prop::collection::vec((any_kind::<3>(), 0..2000_usize), 1..4),
    ) {
        churn(boundary, seed, side, &kinds);
    }
}

#[test]
fn an_army_of_several_jobs_on_a_map() {
    let world = assert_same_bits(&Settings::<2>::new().dt(0.1), |world| {
        world.set_map(walled([80, 60], &[[50, 0, 51, 40]]).route_budget(2000)).unwrap();
        let kind = world.add_kind(soldier()).unwrap();
        let ids = world.scatter(Scatter::new(kind, 1100).within([1.0, 1.0], [48.0, 58.0])).unwrap();
        world.order(&ids[..1000], Order::move_to([70.0, 10.0])).unwrap();
        ids[1000..].iter().for_each(|&id| drop(world.order(&[id], Order::move_to([60.0, 5.0]))));
        steps(world, 25);
    });
    assert!(world.flow_fields().count() > 0 && world.stats().contacts() > 0);
}
