//! Walls and obstacles are hard, at any speed or pressure and through any edit.

use proptest::prelude::*;
use throng::EventKind::{Locked, Lost};
use throng::glam::vec2;
use throng::{Kind, Limit, LockOn, Obstacle, Order, Scatter, Settings, Spawn, Terrain};

use crate::army::{Army, assert_nobody_in_a_wall, block, overlap, soldier, walled};
use crate::support::{assert_near, assert_same_bits, bird, seeded, world, wrapped};

#[test]
fn a_crush_into_a_corner_puts_nobody_in_a_wall() {
    let mut army = Army::on(walled(
        [44, 44],
        &[[1, 1, 42, 1], [1, 42, 42, 42], [1, 1, 1, 42], [42, 1, 42, 42]],
    ));
    let ids = army.add(soldier(), 0, block(40, 25, 1.0, [22.0, 25.0]));
    for _ in 0..30 {
        army.send(&ids[..800], [2.5, 2.5]);
        ids[800..].iter().for_each(|&id| army.drive(id, [-3.0, -3.0]).unwrap());
        army.run(2.0);
    }
    assert!(army.places().iter().all(|at| at.min_element() > 2.4 && at.max_element() < 42.0));
}

#[test]
fn speed_100_does_not_pass_a_thin_wall_or_a_corner_joint() {
    let stairs: Vec<_> = (0..40).map(|n| [n, 39 - n, n, 39 - n]).collect();
    for (walls, radius) in [&[[20, 0, 20, 39]][..], &stairs]
        .into_iter()
        .flat_map(|walls| [0.0, 0.1, 0.5].map(|radius| (walls, radius)))
    {
        for velocity in [[100.0, 0.0], [70.0, 70.0], [90.0, 31.0]] {
            let mut army = Army::with(Settings::new().dt(0.1));
            army.set_map(walled([40, 40], walls)).unwrap();
            let kind = army.add_kind(Kind::new().radius(radius).max_speed(100.0)).unwrap();
            let [driven, _] = [[5.0, 5.0], [7.0, 7.0]]
                .map(|at| army.spawn(Spawn::new(kind, at).velocity(velocity)).unwrap());
            army.drive(driven, velocity).unwrap();
            army.run(3.0);
            assert!(army.places().iter().all(|at| if walls.len() == 1 {
                at.x < 20.0
            } else {
                at.x + at.y < 40.0
            }));
        }
    }
}

#[test]
fn a_unit_slides_along_a_wall_and_off_its_corner() {
    let mut army = Army::on(walled([40, 20], &[[0, 10, 19, 10]]));
    let id = army.one(soldier().max_accel(f32::INFINITY), [2.0, 9.5]);
    army.drive(id, [2.0, 2.0]).unwrap();
    army.run(5.0);
    assert_near(army.at(id), [12.0, 9.5], 2e-3);
    assert_eq!(army.agent(id).unwrap().explain().limit, Some(Limit::Wall));
    army.run(7.0);
    assert!(army.at(id).y > 14.0);
}

#[test]
fn a_body_is_not_squeezed_through_a_gap_narrower_than_it() {
    let mut army = Army::on(walled([20, 21], &[[10, 0, 10, 9], [10, 11, 10, 20]]));
    let id = army.one(soldier().radius(0.56), [5.0, 10.5]);
    army.drive(id, [3.0, 0.0]).unwrap();
    army.run(8.0);
    assert!(army.at(id).x < 10.0);
}

#[test]
fn units_do_not_steer_each_other_through_a_wall() {
    // Each comes at the wall on a course that, without it, would hit the other.
    let mut army = Army::on(walled([20, 21], &[[0, 10, 19, 10]]));
    let ids = army.add(soldier().foresight(6.0), 0, [[10.0, 2.0], [10.0, 19.0]]);
    army.send(&ids[..1], [10.0, 9.5]);
    army.queue(&ids[..1], Order::waypoints([[10.0, 9.5], [18.0, 9.5]])).unwrap();
    army.drive(ids[1], [0.0, -3.0]).unwrap();
    army.watch(7.0, |army| {
        assert!(army.agents().all(|agent| agent.explain().avoidance.length() < 1e-5))
    });
    assert_eq!(army.arrivals(), 2);
}

#[test]
fn a_wall_hides_a_target_and_a_short_while_behind_it_keeps_the_lock() {
    let mut army = Army::on(walled([30, 30], &[[10, 14, 10, 16]]));
    let viewer = army.one(soldier().lock(LockOn::new(20.0, 1.0)), [2.0, 15.5]);
    let target = army.add(soldier(), 1, [[15.0, 15.5]])[0];
    army.set_auto_lock(&[viewer], true).unwrap();
    army.run(1.0);
    assert_eq!(army.lock(viewer), Ok(None));
    for (y, seconds) in [(20.0, 0.2), (15.5, 0.2), (11.0, 0.2)] {
        army.teleport(target, [15.0, y]).unwrap();
        army.run(seconds);
    }
    assert_eq!(army.heard(viewer), [Locked]);
    army.teleport(target, [15.0, 15.5]).unwrap();
    army.run(1.0);
    assert_eq!(army.heard(viewer), [Locked, Lost]);
}

#[test]
fn rays_stop_at_opaque_tiles_and_obstacles() {
    let mut map = walled([20, 20], &[[10, 0, 10, 4]]).tile_size(2.0);
    map.fill([5, 0], [5, 19], Terrain::WATER).unwrap();
    let mut army = Army::on(map);
    let hit = army.ray_cast([1.0, 3.0], [39.0, 3.0]).unwrap().unwrap();
    assert_eq!((hit.point, hit.normal, hit.distance), (vec2(20.0, 3.0), vec2(-1.0, 0.0), 19.0));
    assert_eq!(army.line_of_sight([1.0, 30.0], [39.0, 30.0]), Ok(true));
    let ball = army.add_obstacle(Obstacle::ball([30.0, 30.0], 2.0)).unwrap();
    assert_near(
        army.ray_cast([1.0, 30.0], [39.0, 30.0]).unwrap().unwrap().point,
        [28.0, 30.0],
        1e-2,
    );
    army.remove_obstacle(ball).unwrap();
    assert_eq!(army.ray_cast([1.0, 30.0], [39.0, 30.0]), Ok(None));
}

#[test]
fn units_under_a_new_building_leave_by_the_nearest_side() {
    let mut army = Army::on(walled([40, 40], &[]));
    let places = block(5, 4, 1.5, [20.1, 20.3]);
    army.add(soldier(), 0, places.clone());
    army.run(1.0);
    army.set_tiles([16, 16], [23, 23], Terrain::WALL).unwrap();
    army.run(2.0);
    for (before, after) in places.iter().zip(army.places()) {
        assert!(
            before.distance(after) < 4.5 - (*before - 20.0).abs().max_element() + 1.0,
            "{before} to {after}"
        );
    }
    assert!(overlap(&army) < 0.05);
}

#[test]
fn spawns_goals_and_free_spots_keep_out_of_walls_and_bodies() {
    let mut army = Army::on(walled([30, 30], &[[10, 10, 19, 19]]));
    let id = army.one(soldier(), [11.0, 15.2]);
    assert_eq!(army.at(id), vec2(9.5, 15.2));
    army.send(&[id], [18.0, 13.3]);
    army.finish(15.0);
    assert_eq!((army.at(id), army.arrivals()), (vec2(20.5, 13.3), 1));
    let kind = army.agent(id).unwrap().kind();
    for _ in 0..40 {
        let spot = army.free_spot(kind, [18.0, 13.3]).unwrap().unwrap();
        army.spawn(Spawn::new(kind, spot)).unwrap();
        assert!(spot.distance(vec2(20.5, 13.3)) < 6.0);
    }
    assert!(overlap(&army) <= 0.0);
    let boat = army.add_kind(soldier().class(throng::Class::boat())).unwrap();
    assert!(army.spawn(Spawn::new(boat, [1.0, 1.0])).unwrap_err().to_string().contains("no tile"));
}

#[test]
fn a_scatter_that_is_refused_part_way_adds_nobody() {
    // These leave only a crack, which the first agent finds and the second does not.
    let mut army = Army::on(walled([6, 6], &[]));
    for (centre, radius) in [([3.0, -3.0], 4.5), ([-1.0, 6.0], 3.5), ([3.0, 6.0], 6.0)] {
        army.add_obstacle(Obstacle::ball(centre, radius)).unwrap();
    }
    let kind = army.add_kind(Kind::new().radius(0.5)).unwrap();
    let before = army.save();
    assert!(army.scatter(Scatter::new(kind, 20)).is_err());
    assert_eq!(army.save().difference(&before), None);
    assert_eq!(army.scatter(Scatter::new(kind, 1)).unwrap().len(), 1);
}

#[test]
fn a_flock_steers_round_tiles_before_it_hits_them() {
    let mut army = Army::on(walled([80, 80], &[[30, 30, 49, 49], [10, 10, 12, 25]]));
    let kind = army.add_kind(bird()).unwrap();
    army.scatter(Scatter::new(kind, 600).speed(6.0)).unwrap();
    army.run(2.0);
    let mut hits = 0;
    army.watch(20.0, |army| {
        hits += army.agents().filter(|agent| agent.explain().limit == Some(Limit::Wall)).count()
    });
    assert!(hits < 600 * 600 / 200, "{hits} of 360,000 agent steps ended on a wall");
}

#[test]
fn flocks_and_units_go_round_spheres_and_boxes() {
    let mut world = world(wrapped::<3>(50.0));
    world.add_obstacle(Obstacle::ball([2.0, 25.0, 25.0], 8.0)).unwrap();
    world.add_obstacle(Obstacle::cuboid([20.0; 3], [30.0; 3])).unwrap();
    let kinds = [bird(), soldier()].map(|kind| world.add_kind(kind).unwrap());
    world.scatter(Scatter::new(kinds[0], 1500).speed(6.0)).unwrap();
    let walker = world.spawn(Spawn::new(kinds[1], [15.0, 25.0, 25.0])).unwrap();
    world.order(&[walker], Order::move_to([35.0, 25.0, 25.0])).unwrap();
    let mut hits = 0;
    for _ in 0..900 {
        world.step();
        for agent in world.agents() {
            let at = agent.position() - 25.0;
            let from_ball = at.with_x((at.x + 23.0).abs().min((at.x - 27.0).abs())).length();
            assert!(at.abs().max_element() >= 5.0 && from_ball >= 8.0, "{agent:?}");
            hits += usize::from(agent.explain().limit == Some(Limit::Wall));
        }
    }
    assert!(hits < 900 * 1500 / 500, "{hits}");
    assert_eq!(world.agent(walker).unwrap().position().x, 35.0);
}

fn any_patch() -> impl Strategy<Value = [u32; 4]> {
    (0..48_u32, 0..48_u32, 0..12_u32, 0..3_u32, any::<bool>()).prop_map(
        |(x, y, long, short, upright)| match upright {
            true => [x, y, x + short, y + long],
            false => [x, y, x + long, y + short],
        },
    )
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn random_edits_put_nobody_in_a_wall_and_keep_the_bits_equal(
        seed: u64, tile in 0.3..2_f32,
        walls in prop::collection::vec(any_patch(), 10..40),
        edits in prop::collection::vec((any_patch(), any::<bool>()), 12),
    ) {
        assert_same_bits(&Settings::new().seed(seed).dt(0.1), |world| {
            world.set_map(walled([60, 60], &walls).tile_size(tile).route_budget(3000)).unwrap();
            let kinds = [soldier().radius(0.3 * tile), soldier().radius(0.9 * tile).turn_radius(1.0), Kind::new().max_speed(70.0), bird()];
            let groups = kinds.map(|kind| {
                let kind = world.add_kind(kind).unwrap();
                world.scatter(Scatter::new(kind, 70).speed(2.0)).unwrap()
            });
            for (round, &([x0, y0, x1, y1], block)) in edits.iter().enumerate() {
                world.order(&groups[round % 3], Order::move_to([y1 as f32 * tile, x0 as f32 * tile])).unwrap();
                world.order(&groups[0][round..=round], Order::move_to([x1 as f32 * tile, 3.0])).unwrap();
                world.set_tiles([x0, y0], [x1, y1], if block { Terrain::WALL } else { Terrain::GROUND }).unwrap();
                for _ in 0..8 {
                    assert_nobody_in_a_wall(world);
                    world.step();
                }
            }
        });
    }
}
