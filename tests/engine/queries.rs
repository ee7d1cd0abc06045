//! Queries equal a scan of every agent, whatever has been spawned or despawned since the step.

use proptest::prelude::*;
use throng::glam::Vec2;
use throng::{AgentId, Boundary, Kind, Neighbour, Settings, Spawn, World2};

use crate::reference::any_boundary;
use crate::support::{seeded, world};

const SIDE: f32 = 32.0;

fn check(world: &World2, centre: Vec2, radius: f32, k: usize, team: u16) {
    let wraps = world.settings().boundary == Boundary::Wrap;
    let apart = |to: Vec2| {
        if wraps { to - centre - ((to - centre) / SIDE).round() * SIDE } else { to - centre }
    };
    let kept = || world.agents().filter(|agent| agent.team() >= team);
    let mut all: Vec<(f32, AgentId)> =
        kept().map(|agent| (apart(agent.position()).length(), agent.id())).collect();
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let pairs = |found: Vec<Neighbour>| {
        found.iter().map(|found| (found.distance, found.id)).collect::<Vec<_>>()
    };

    let query = world.query().filter(|agent| agent.team() >= team);
    assert_eq!(
        query.nearest(centre).unwrap().map(|found| found.id),
        all.first().map(|&(_, id)| id)
    );
    assert_eq!(pairs(query.k_nearest(centre, k).unwrap()), all[..k.min(all.len())]);
    all.retain(|&(distance, _)| distance <= radius);
    assert_eq!(pairs(query.within_radius(centre, radius).unwrap()), all);
    let half = Vec2::new(radius, 2.0);
    let boxed = kept()
        .filter(|agent| apart(agent.position()).abs().cmple(half).all())
        .map(|agent| agent.id());
    assert_eq!(query.within_box(centre - half, centre + half).unwrap(), boxed.collect::<Vec<_>>());
}

/// Points on a grid, so that distances tie and the scan's arithmetic is exact.
fn point() -> impl Strategy<Value = Vec2> {
    (0..64_u8, 0..64_u8).prop_map(|(x, y)| Vec2::new(x.into(), y.into()) * 0.5)
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn answers_equal_a_scan(
        boundary in any_boundary(),
        points in prop::collection::vec(point(), 0..600),
        rounds in prop::collection::vec((point(), 0..40_u8, 0..12_usize, 0..21_u16), 80),
    ) {
        let mut world = world(Settings::new().size([SIDE; 2]).boundary(boundary));
        let kind = world.add_kind(Kind::new()).unwrap();
        for (team, &at) in (0..20).cycle().zip(&points) {
            world.spawn(Spawn::new(kind, at).team(team)).unwrap();
        }
        for (round, (centre, radius, k, team)) in rounds.into_iter().enumerate() {
            match round % 4 {
                0 => drop(world.spawn(Spawn::new(kind, centre).team(team)).unwrap()),
                1 => {
                    let nearest = world.query().k_nearest(centre, 8).unwrap();
                    nearest.iter().for_each(|found| world.despawn(found.id).unwrap());
                }
                _ if round == 42 => world.step(),
                _ => {}
            }
            check(&world, centre, f32::from(radius) * 0.5, k, team);
        }
    }
}

#[test]
fn queries_follow_a_step() {
    let mut world = world(Settings::<2>::new().dt(1.0));
    let kind = world.add_kind(Kind::new()).unwrap();
    world.spawn_many(&[Spawn::new(kind, [0.0, 0.0]).velocity([10.0, 0.0]); 100]).unwrap();
    let at = |world: &World2, x: f32| world.query().within_radius([x, 0.0], 1.0).unwrap().len();
    assert!((0..100).all(|_| at(&world, 0.0) == 100));
    world.step();
    assert!((0..100).all(|_| at(&world, 0.0) == 0 && at(&world, 10.0) == 100));
    assert_eq!(world.query().k_nearest([0.0, 0.0], usize::MAX).unwrap().len(), 100);
}
