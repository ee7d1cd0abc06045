//! Obstacles of every shape are hard, and routes know exactly which gaps a body fits through.

use std::f32::consts::TAU;

use proptest::prelude::*;
use throng::EventKind::{Arrived, Unreachable};
use throng::glam::{DVec2, Vec2, vec2};
use throng::{
    Boids, Boundary, Kind, Map, Obstacle, Order, Scatter, Settings, Spawn, Terrain, World2, limits,
};

use crate::army::{Army, block, soldier, walled};
use crate::support::{assert_near, assert_same_bits, bird, seeded, steps, world};

/// Two rooms, whose only join is a `gap` this wide between two walls or two points, turned by `angle`.
fn two_rooms(gap: f32, length: f32, angle: f32, middle: Vec2) -> (Vec<Obstacle<2>>, [Vec2; 2]) {
    let place = |x: f32, y: f32| middle + Vec2::from_angle(angle).rotate(vec2(x, y));
    let jaw = |side: f32| {
        let (near, far) = (side * 0.5 * gap, side * 12.0);
        Obstacle::polygon([
            place(-length, near),
            place(length, near),
            place(length + 1.0, far),
            place(-length - 1.0, far),
        ])
    };
    let corners = [(-12.0, -11.0), (12.0, -11.0), (12.0, 11.0), (-12.0, 11.0), (-12.0, -11.0)];
    let fence = Obstacle::fence(corners.map(|(x, y)| place(x, y)));
    (vec![jaw(1.0), jaw(-1.0), fence], [place(-8.0, 5.0), place(8.0, -6.0)])
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_gap_is_open_exactly_if_the_body_fits(
        radius in 0.1..1.6_f32, angle in 0.0..TAU, middle in [19.0..21_f32, 19.0..21_f32],
        length in prop_oneof![Just(0.0), 0.0..4_f32], tile in prop_oneof![Just(0_u32), 1..4_u32],
    ) {
        for (part, ending) in [(1.015, Arrived), (0.985, Unreachable)] {
            let mut army = Army::with(Settings::new().dt(0.1));
            if let Some(side) = 42_u32.checked_div(tile) {
                army.set_map(Map::new(side, side).unwrap().tile_size(tile as f32)).unwrap();
            }
            let (walls, [from, to]) = two_rooms(2.0 * radius * part, length, angle, middle.into());
            army.add_obstacles(walls).unwrap();
            let id = army.one(soldier().radius(radius), from.into());
            prop_assert_eq!(army.can_reach(army.agent(id).unwrap().kind(), from, to), Ok(ending == Arrived));
            army.send(&[id], to);
            army.finish(14.0);
            prop_assert_eq!(army.heard(id), [ending]);
        }
    }
}

#[test]
fn nobody_in_a_crush_at_a_narrow_gap_is_told_that_there_is_no_way() {
    for (angle, length) in [(0.3, 0.0), (1.1, 1.5), (2.0, 0.6), (4.4, 0.0)] {
        let mut army = Army::with(Settings::new().dt(0.05));
        let (walls, [from, to]) = two_rooms(0.81, length, angle, Vec2::ZERO);
        army.add_obstacles(walls).unwrap();
        let ids = army.add(soldier().radius(0.4), 0, block(6, 6, 0.85, from.into()));
        army.send(&ids, to);
        army.run(20.0);
        assert!(
            army.count(Unreachable) == 0 && army.places().iter().any(|at| at.distance(to) < 3.0)
        );
    }
}

#[test]
fn a_diagonal_corridor_of_tiles_has_its_true_width() {
    let walls = (0..16_u32).flat_map(|y| (0..16_u32).map(move |x| [x, y, x, y]));
    let is_open =
        |&[x, y, ..]: &[u32; 4]| (x.max(y) < 5 || x.min(y) > 10) || (y <= x + 1 && x <= y + 2);
    let walls = Vec::from_iter(walls.filter(|tile| !is_open(tile)));
    // Its corners are 2.12 apart across it, and 2.24 from one to the next.
    for (radius, ending) in [(1.02, Arrived), (1.13, Unreachable)] {
        let mut army = Army::on(walled([16, 16], &walls));
        let id = army.one(soldier().radius(radius), [2.5, 2.5]);
        army.send(&[id], [13.5, 13.5]);
        army.finish(8.0);
        assert_eq!(army.heard(id), [ending]);
    }
}

#[test]
fn a_disc_that_touches_a_wall_shuts_the_way() {
    let mut army = Army::on(walled([24, 4], &[[0, 0, 23, 0], [0, 3, 23, 3]]));
    army.add_obstacle(Obstacle::ball([12.0, 2.6], 1.5)).unwrap();
    let ids =
        army.add(soldier().radius(0.4).max_speed(8.0).max_accel(20.0), 0, [[3.0, 1.5], [3.0, 2.5]]);
    army.send(&ids, [22.0, 2.0]);
    army.finish(10.0);
    army.drive(ids[0], [8.0, -1.0]).unwrap();
    army.run(5.0);
    assert!(army.count(Unreachable) == 2 && army.places().iter().all(|at| at.x < 12.0));
}

#[test]
fn nothing_passes_a_wall_of_no_thickness_at_any_speed() {
    let flat = Obstacle::cuboid([5.0, -1e6], [5.0, 1e6]);
    for wall in [flat, Obstacle::fence([[5.0, -1e6], [5.0, 3.0], [5.0, 1e6]])] {
        for (speed, dt) in [(8.0, 0.02), (1e4, 1.0), (1e-2, 0.5)] {
            let mut army = Army::with(Settings::new().dt(dt));
            army.add_obstacle(wall.clone()).unwrap();
            let pulled =
                Kind::new().boids(Boids::new(1.0).horizon(4.0).goal([20.0, 9.0]).goal_weight(2.0));
            army.one(pulled.max_speed(speed), [4.9, 0.0]);
            for radius in [0.0, 0.01] {
                let id = army.one(Kind::new().radius(radius).max_speed(speed), [4.9, 3.0]);
                army.drive(id, [speed, 0.0]).unwrap();
            }
            army.watch(100.0 * dt, |army| assert!(army.places().iter().all(|at| at.x < 5.0)));
        }
    }
}

#[test]
fn a_unit_leaves_a_concave_polygon_and_cannot_leave_a_hole() {
    for boundary in [Boundary::Open, Boundary::Bounce] {
        let mut army = Army::with(Settings::new().dt(0.1).size([60.0, 28.0]).boundary(boundary));
        let cup = [[10, 5], [22, 5], [22, 30], [10, 30], [10, 20], [20, 20], [20, 7], [10, 7]];
        let square = |half: f32| {
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|corner| vec2(40.0, 14.0) + Vec2::from(corner) * half)
        };
        army.add_obstacle(Obstacle::polygon(cup.map(|corner| corner.map(|part| part as f32))))
            .unwrap();
        let yard =
            army.add_obstacle(Obstacle::polygon_with_holes(square(6.0), [square(5.0)])).unwrap();
        let ids = army.add(soldier(), 0, [[18.0, 18.0], [40.0, 14.0]]);
        ids.chunks(1).for_each(|id| army.send(id, [26.0, 18.0]));
        army.finish(16.0);
        assert_eq!([army.heard(ids[0]), army.heard(ids[1])], [[Arrived], [Unreachable]]);
        assert_near(army.at(ids[1]), [35.5, 18.0], 0.6);
        assert_eq!(
            [[34.5, 14.0], [40.0, 14.0]].map(|at| army.obstacle_at(at).unwrap()),
            [Some(yard), None]
        );
    }
}

#[test]
fn a_polygon_that_crosses_itself_is_repaired_and_one_of_no_area_is_refused() {
    let mut world = world(Settings::<2>::new());
    let star = (0..5).map(|point| Vec2::from_angle(2.0 * TAU / 5.0 * point as f32) * 10.0);
    let bow = [[20.0, 0.0], [30.0, 10.0], [30.0, 0.0], [20.0, 10.0]];
    let ids = world.add_obstacles([Obstacle::polygon(star), Obstacle::polygon(bow)]).unwrap();
    let found = [[0.0, 0.0], [21.0, 5.0], [29.0, 5.0], [25.0, 1.0]]
        .map(|at| world.obstacle_at(at).unwrap());
    assert_eq!(found, [Some(ids[0]), Some(ids[1]), Some(ids[1]), None]);

    let line = Obstacle::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]);
    let refused = world.add_obstacles([Obstacle::ball([0.0; 2], 1.0), line]).unwrap_err();
    assert_eq!((refused.setting(), world.obstacles().len()), (Some("polygon"), 2));
    assert!(Obstacle::<2>::outside(&[[0.0; 2]; 3], [[0, 1, 3]]).is_err());
}

#[test]
fn a_hosts_own_mesh_is_all_the_ground_there_is() {
    // An L of two boxes that share no vertex, and run opposite ways.
    let vertices = [[0, 0], [20, 0], [20, 4], [0, 4], [16, 4], [16, 20], [20, 20], [20, 4]];
    let mesh = Obstacle::outside(
        &vertices.map(|at| at.map(|part| part as f32)),
        [[0, 1, 2, 3], [4, 5, 6, 7]],
    );
    let mut army = Army::new();
    army.add_obstacle(mesh.unwrap()).unwrap();
    let (id, point) = (army.one(soldier(), [2.0, 9.0]), army.add_kind(Kind::new()).unwrap());
    assert_eq!(army.at(id), vec2(2.0, 3.5));
    let taut = vec2(14.0, 2.0).length() * 2.0;
    assert_near(
        [army.route(point, [2.0, 2.0], [18.0, 18.0]).unwrap().unwrap().length],
        [taut],
        0.01,
    );
    army.send(&[id], [18.0, 18.0]);
    army.finish(11.0);
    army.scatter(Scatter::new(point, 50)).unwrap();
    assert!(
        army.heard(id) == [Arrived] && army.places().iter().all(|at| at.x > 16.0 || at.y < 4.0)
    );
}

#[test]
fn a_world_takes_a_hundred_thousand_obstacles_in_any_order() {
    const { assert!(limits::OBSTACLES >= 100_000) };
    let mut world = world(Settings::<3>::new());
    let ball =
        |n: u32| Obstacle::ball([n % 50, n / 50 % 50, n / 2500].map(|part| 4.0 * part as f32), 1.0);
    let mut ids = world.add_obstacles((0..90_000).map(ball)).unwrap();
    ids.extend((90_000..100_000).map(|n| world.add_obstacle(ball(n)).unwrap()));
    world.remove_obstacles(&ids[..49]).unwrap();
    let hit = world.ray_cast([-9.0, 0.0, 0.0], [900.0, 0.0, 0.0]).unwrap().unwrap();
    assert_near(hit.point, [195.0, 0.0, 0.0], 1e-3);
    assert_eq!(world.obstacle_at([196.0, 196.0, 156.0]), Ok(ids.last().copied()));
}

#[test]
fn nobody_is_placed_in_an_obstacle_or_thrown_through_a_wall() {
    let mut army = Army::on(walled([16, 16], &[[8, 0, 8, 7]]));
    army.add_obstacle(Obstacle::cuboid([-1.0, 9.0], [5.0, 14.0])).unwrap();
    let ids = army.add(soldier(), 0, [[1.0, 11.0], [7.5, 3.5], [9.5, 3.0]]);
    army.set_tiles([3, 1], [7, 5], Terrain::WALL).unwrap();
    army.add_obstacle(Obstacle::polygon([[9.0, -1.0], [15.0, -1.0], [15.0, 6.0], [9.0, 6.0]]))
        .unwrap();
    assert_eq!([army.at(ids[0]), army.at(ids[2])], [vec2(1.0, 8.5), vec2(9.5, 6.5)]);
    assert_eq!(army.at(ids[1]).x, 7.5);

    // The way out of this bend cannot be seen from inside it.
    let mut army = Army::on(walled(
        [12, 12],
        &[[1, 1, 8, 1], [1, 1, 1, 3], [1, 3, 6, 3], [8, 1, 8, 8], [6, 3, 6, 8]],
    ));
    let id = army.one(soldier().radius(0.4), [2.5, 2.5]);
    army.add_obstacle(Obstacle::cuboid([1.5, 1.5], [8.5, 6.0])).unwrap();
    assert_near(army.at(id), [7.5, 6.5], 0.11);
}

fn any_shape() -> impl Strategy<Value = Obstacle<2>> {
    let corners = prop::collection::vec([-7.0..7_f32, -7.0..7_f32], 3..7);
    ([0.0..40_f32, 0.0..40_f32], corners, 0..6).prop_map(|(middle, corners, sort)| {
        let corners = Vec::from_iter(
            corners.into_iter().map(|corner| Vec2::from(middle) + Vec2::from(corner)),
        );
        match sort {
            0 => Obstacle::ball(middle, 0.4 * corners[0].distance(middle.into())),
            1 => Obstacle::cuboid(corners[0].min(corners[1]), corners[0].max(corners[1])),
            2 => Obstacle::fence(corners),
            _ => Obstacle::polygon(corners),
        }
    })
}

/// Checks the last step against the obstacles' own corners, in double precision.
fn assert_no_wall_was_crossed(world: &World2) {
    let crosses = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
            && (d - c).perp_dot(a - c) * (d - c).perp_dot(b - c) <= 0.0
    };
    let rings = Vec::from_iter(world.obstacles().flat_map(|(_, obstacle)| obstacle.outlines()));
    for agent in world.agents() {
        assert_eq!(
            world.obstacle_at(agent.position()),
            Ok(None),
            "{agent:?} at step {}",
            world.steps()
        );
        // One that has slid round a corner within the step did not go straight.
        if agent.explain().limit != Some(throng::Limit::Wall) {
            let step = [agent.blended_position(0.0), agent.position()].map(|end| end.as_dvec2());
            let mut edges =
                rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            assert!(
                !edges.any(|(&a, &b)| crosses(step, [a, b].map(|end| Vec2::from(end).as_dvec2()))),
                "{agent:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn random_polygons_and_edits_hold_everybody_and_keep_the_bits_equal(
        seed: u64, on_map: bool,
        first in prop::collection::vec(any_shape(), 5..15), later in prop::collection::vec(any_shape(), 8),
    ) {
        assert_same_bits(&Settings::new().seed(seed).dt(0.1), |world| {
            if on_map {
                world.set_map(walled([40, 40], &[[20, 5, 20, 30]]).route_budget(1000)).unwrap();
            }
            let mut ids = world.add_obstacles(first.clone()).unwrap();
            let pen = [[-1.0, -2.0], [41.0, -1.0], [42.0, 41.0], [-2.0, 42.0], [-1.0, -2.0]];
            world.add_obstacle(Obstacle::fence(pen)).unwrap();
            let kinds = [soldier().radius(0.3), soldier().radius(0.9).turn_radius(1.0), Kind::new().max_speed(70.0), bird()];
            let groups = kinds.map(|kind| {
                let kind = world.add_kind(kind).unwrap();
                world.scatter(Scatter::new(kind, 50).within([0.0; 2], [40.0; 2]).speed(2.0)).unwrap()
            });
            for (round, shape) in later.iter().enumerate() {
                ids.push(world.add_obstacle(shape.clone()).unwrap());
                let [min, max] = shape.bounds();
                let order = [Order::move_to(min), Order::approach(ids[round + 1], 0.5), Order::move_to_any([min, max])];
                world.order(&groups[round % 3], order[round / 3].clone()).unwrap();
                world.order(&groups[0][round..=round], Order::move_to(max)).unwrap();
                world.remove_obstacle(ids[round]).unwrap();
                for _ in 0..8 {
                    world.step();
                    assert_no_wall_was_crossed(world);
                }
            }
        });
    }

    #[test]
    fn a_level_that_was_edited_routes_as_one_that_was_loaded(
        radius in 0.0..1.5_f32, shapes in prop::collection::vec(any_shape(), 16),
    ) {
        let mut edited = world(Settings::new());
        edited.set_map(Map::new(40, 40).unwrap()).unwrap();
        let kind = edited.add_kind(soldier().radius(radius)).unwrap();
        edited.spawn(Spawn::new(kind, [1.0, 1.0])).unwrap();
        for (round, shape) in shapes.into_iter().enumerate() {
            let [min, max] = shape.bounds().map(|corner| corner.map(|part| part.clamp(2.0, 38.0)));
            let id = edited.add_obstacle(shape).unwrap();
            edited.set_tiles([max[0] as u32, min[1] as u32], [max[0] as u32, max[1] as u32], [Terrain::WALL, Terrain::GROUND][round % 2]).unwrap();
            if round % 3 == 2 {
                edited.remove_obstacle(edited.obstacle_id(id.number() - 2).unwrap()).unwrap();
            }
            steps(&mut edited, 1);
            let loaded = World2::load(&edited.save(), throng::Execution::new().threads(1)).unwrap();
            for trip in 0..20_u8 {
                let (from, to) = ([2.0, 2.0 * f32::from(trip)], [38.0 - f32::from(trip), f32::from(trip % 7) * 6.0 + 1.0]);
                prop_assert_eq!(edited.route(kind, from, to), loaded.route(kind, from, to));
            }
        }
    }
}
