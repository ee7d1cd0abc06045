//! Gates, terrain, edits and the orders that go to buildings.

use throng::EventKind::{Arrived, ArrivedNear, Unreachable};
use throng::glam::{Vec2, vec2};
use throng::{Class, LockOn, Map, Obstacle, Order, Terrain};

use crate::army::{Army, block, overlap, soldier, walled};
use crate::support::{assert_near, bird};

/// A wall down the middle, with a door near the goals and a long way round.
fn gatehouse() -> (Army, throng::ObstacleId) {
    let mut army = Army::on(walled([60, 60], &[[30, 0, 30, 7], [30, 12, 30, 51]]));
    let gate = army.add_obstacle(Obstacle::cuboid([30.0, 8.0], [31.0, 12.0])).unwrap();
    (army, gate)
}

#[test]
fn a_gate_is_open_to_its_own_teams_alone() {
    let (mut army, gate) = gatehouse();
    army.set_gate(gate, &[2]).unwrap();
    let [friend, foe] =
        [2, 1].map(|team| army.add(soldier(), team, [[20.0, 8.0 + f32::from(team)]])[0]);
    let kind = army.agent(friend).unwrap().kind();
    let length =
        |team| army.route((kind, team), [20.0, 10.0], [40.0, 10.0]).unwrap().unwrap().length;
    assert!(length(2) == 20.0 && length(1) > 85.0);
    army.send(&[friend, foe], [40.0, 10.0]);
    army.run(9.0);
    assert!(army.heard(friend) == [Arrived] && army.at(foe).x < 30.0);
    assert_eq!(
        [army.can_see(friend, foe), army.line_of_sight([20.0, 10.0], [40.0, 10.0])],
        [Ok(false), Ok(false)]
    );

    army.teleport(friend, [30.7, 10.0]).unwrap();
    assert_eq!(army.at(friend), vec2(30.7, 10.0));
    army.set_gate(gate, &[]).unwrap();
    assert_eq!(army.at(friend), vec2(31.5, 10.0));
}

#[test]
fn a_unit_takes_a_way_that_opens_and_does_not_dither_at_one_that_toggles() {
    for count in [1, 12] {
        let (mut army, gate) = gatehouse();
        let ids = army.add(soldier(), 0, block(1, count, 1.2, [10.0, 10.0]));
        army.send(&ids, [50.0, 10.0]);
        army.run(3.0);
        army.remove_obstacle(gate).unwrap();
        assert!(army.finish(40.0) < 22.0);

        let (mut army, gate) = gatehouse();
        let ids = army.add(soldier(), 0, block(1, count, 1.2, [5.0, 20.0]));
        army.send(&ids, [50.0, 10.0]);
        for round in 0..30 {
            army.set_gate(gate, &[0][..round % 2]).unwrap();
            army.run(2.0);
        }
        assert_eq!(army.arrivals(), count);
    }
}

#[test]
fn building_near_the_goal_does_not_starve_a_long_search() {
    for count in [1, 3] {
        let mut army = Army::on(walled([256, 256], &[[128, 0, 128, 250]]).route_budget(2000));
        let ids = army.add(soldier(), 0, block(1, count, 1.5, [120.0, 10.0]));
        army.send(&ids, [136.0, 10.0]);
        for round in 0..150 {
            let tile = [140 + round * 7 % 40, 12 + round * 13 % 40];
            army.set_tiles(tile, tile, [Terrain::WALL, Terrain::GROUND][round as usize / 3 % 2])
                .unwrap();
            army.run(0.1);
        }
        assert!(army.places().iter().all(|at| at.y > 40.0), "{:?}", army.places());
    }
}

#[test]
fn of_places_about_as_near_each_unit_takes_the_one_on_its_own_side() {
    let starts = [[10.0, 30.0], [50.0, 30.0], [30.0, 10.0], [30.0, 50.0]].map(Vec2::from);
    for (hollow, ending) in [(true, Unreachable), (false, Arrived)] {
        let mut army = Army::on(walled([60, 60], &[[20, 20, 39, 39]]));
        army.set_tiles([21, 21], [38, 38], if hollow { Terrain::GROUND } else { Terrain::WALL })
            .unwrap();
        let ids = army.add(soldier(), 0, starts);
        army.send(&ids, [29.9, 30.0]);
        army.finish(5.0);
        for (&id, start) in ids.iter().zip(starts) {
            assert_near(army.at(id), start.move_towards(Vec2::splat(30.0), 9.5), 0.6);
            assert_eq!(army.heard(id), [ending]);
        }
    }
    let mut army = Army::on(walled([16, 10], &[[8, 0, 8, 7]]));
    let id = army.one(soldier(), [12.5, 1.5]);
    army.send(&[id], [8.5, 1.5]);
    army.finish(3.0);
    assert_eq!(army.at(id), vec2(9.5, 1.5));
}

#[test]
fn units_with_goals_of_their_own_behind_a_wall_all_report_soon() {
    let mut army = Army::on(walled([60, 60], &[[30, 0, 30, 59]]));
    let starts = block(10, 10, 2.0, [14.0, 14.0]);
    for (id, start) in army.add(soldier().radius(0.4), 0, starts.clone()).into_iter().zip(starts) {
        army.send(&[id], start + 31.0);
    }
    army.finish(30.0);
    assert_eq!(army.count(Unreachable), 100);
}

#[test]
fn terrain_changes_speed_and_routes_take_the_least_time() {
    let trip = |factor: f32, width: u32| {
        let mut map = Map::new(60, 40).unwrap();
        map.fill([20, 20 - width], [39, 39], Terrain::SWAMP).unwrap();
        let mut army = Army::on(map);
        let kind = soldier().max_accel(300.0).class(Class::ground().speed(Terrain::SWAMP, factor));
        let id = army.one(kind, [5.0, 20.5]);
        army.send(&[id], [55.0, 20.5]);
        army.finish(40.0)
    };
    // Straight through, round the edge, and through again as the edge is too far off.
    assert_near(
        [trip(2.0, 20), trip(0.5, 4), trip(0.9, 19)],
        [40.0 / 3.0, 51.5 / 3.0, 52.2 / 3.0],
        0.3,
    );

    let mut army = Army::on(Map::new(60, 40).unwrap());
    let slowed = bird().class(Class::ground().speed(Terrain::GROUND, 0.25));
    let id = army.one(slowed, [5.0, 20.0]);
    army.run(1.0);
    assert_near([army.agent(id).unwrap().speed()], [1.0], 1e-3);
}

#[test]
fn aircraft_fly_and_see_over_walls_and_buildings() {
    let mut army = Army::on(walled([30, 30], &[[10, 0, 10, 29]]));
    army.add_obstacle(Obstacle::ball([14.0, 15.0], 2.0)).unwrap();
    let [walker, flier] = [Class::ground(), Class::flier()]
        .map(|class| soldier().class(class).layers(0).lock(LockOn::new(20.0, 1.0)));
    let ours = [walker.clone(), flier.clone()].map(|kind| army.one(kind, [5.0, 15.0]));
    let theirs = [walker, flier].map(|kind| army.add(kind, 1, [[20.0, 15.0]])[0]);
    let seen = ours.map(|one| theirs.map(|other| army.can_see(one, other).unwrap()));
    assert_eq!(seen, [[false, true], [true, true]]);
    assert_eq!(army.lock(ours[0]), Ok(Some(theirs[1])));
    army.send(&ours[1..], [25.0, 15.0]);
    army.watch(8.0, |army| assert_eq!(army.at(ours[1]).y, 15.0));
    assert_eq!(army.at(ours[1]).x, 25.0);
}

#[test]
fn a_group_that_approaches_a_building_stands_round_all_its_sides() {
    let shapes = [
        Obstacle::cuboid([27.0, 17.0], [33.0, 23.0]),
        Obstacle::ball([30.0, 20.0], 3.8),
        Obstacle::polygon([[26.0, 20.0], [30.0, 15.5], [34.5, 20.0], [30.0, 24.0]]),
    ];
    for (shape, one_by_one) in shapes.into_iter().zip([false, true, false]) {
        let mut army = Army::new();
        let depot = army.add_obstacle(shape).unwrap();
        let ids = army.add(soldier(), 0, block(4, 5, 1.3, [10.0, 20.0]));
        for ids in ids.chunks(if one_by_one { 1 } else { 20 }) {
            army.order(ids, Order::approach(depot, 0.5)).unwrap();
        }
        army.finish(30.0);
        army.run(3.0);
        assert!(army.count(Arrived) == 20 && overlap(&army) < 0.05, "{:?}", army.log);
        let middle = vec2(30.0, 20.0);
        for at in army.places() {
            assert!(army.ray_cast(at, middle).unwrap().unwrap().distance < 1.5, "{at}");
        }
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        assert!(
            sides.iter().all(|side| army.places().iter().any(|at| side.dot(at - middle) > 3.0))
        );
    }
}

#[test]
fn those_who_find_no_room_at_a_building_stand_behind_and_a_lone_unit_takes_the_soonest_place() {
    let mut army = Army::on(walled([40, 40], &[[18, 8, 18, 39]]));
    let depot = army.add_obstacle(Obstacle::cuboid([20.0, 20.0], [22.0, 22.0])).unwrap();
    let lone = army.one(soldier().radius(0.3), [15.0, 21.0]);
    army.order(&[lone], Order::approach(depot, 0.0)).unwrap();
    army.finish(12.0);
    assert!(army.heard(lone) == [Arrived] && army.at(lone).y < 20.1, "{}", army.at(lone));

    let ids = army.add(soldier(), 0, block(5, 5, 1.3, [32.0, 21.0]));
    army.order(&ids, Order::approach(depot, 0.2)).unwrap();
    army.finish(30.0);
    assert!(
        army.arrivals() == 26
            && (5..=12).contains(&army.count(Arrived))
            && army.count(ArrivedNear) > 10
    );
}

#[test]
fn each_unit_goes_to_the_goal_that_is_soonest_from_one_search() {
    let mut army = Army::on(walled([60, 60], &[[30, 0, 30, 50]]));
    let (east, west) = (
        army.add(soldier(), 0, block(2, 3, 1.5, [36.0, 30.0])),
        army.add(soldier(), 0, block(2, 3, 1.5, [26.0, 10.0])),
    );
    let goals = [[34.0, 10.0], [3.0, 25.0]];
    army.order(&[east.clone(), west.clone()].concat(), Order::move_to_any(goals)).unwrap();
    assert_eq!(army.agent(west[0]).unwrap().orders().next().unwrap().1, Order::move_to_any(goals));
    army.watch(1.0, |army| assert!(army.flow_fields().count() <= 1));
    army.finish(14.0);
    assert_eq!(army.arrivals(), 12);
    for (ids, goal) in [east, west].into_iter().zip(goals) {
        ids.into_iter().for_each(|id| assert_near(army.at(id), goal, 2.5));
    }
}

#[test]
fn within_ends_a_move_early_but_not_through_a_wall() {
    for (start, end) in [([5.0, 20.0], [10.0, 20.0]), ([17.0, 20.0], [15.5, 24.9])] {
        let mut army = Army::on(walled([40, 40], &[[16, 10, 16, 24]]));
        let id = army.one(soldier().max_accel(300.0), start);
        army.order(&[id], Order::move_to([15.0, 20.0]).within(5.0)).unwrap();
        army.finish(5.0);
        assert_eq!(army.heard(id), [Arrived]);
        assert_near(army.at(id), end, 0.3);
    }
}
