//! Moves find their own way over a map, for their size and class, and say when there is none.

use throng::EventKind::{Arrived, Unreachable};
use throng::glam::{Vec2, vec2};
use throng::{Class, Formation, Kind, LockOn, Map, Order, Shape, Terrain};

use crate::army::{Army, block, soldier, walled};

fn cup() -> Map {
    walled([60, 60], &[[30, 15, 30, 45], [15, 15, 30, 15], [15, 45, 30, 45]])
}

#[test]
fn a_goal_behind_a_u_shaped_wall_is_reached_at_any_angle() {
    for (kind, slack) in [
        (soldier(), 1.02),
        (soldier().radius(0.0), 1.02),
        (soldier().turn_rate(2.0), 1.25),
        (soldier().turn_radius(2.0), 1.5),
        (soldier().radius(2.0), 1.2),
    ] {
        let mut army = Army::on(cup());
        let id = army.one(kind, [25.0, 28.0]);
        let route = army
            .route(army.agent(id).unwrap().kind(), [25.0, 28.0], [55.0, 22.0])
            .unwrap()
            .unwrap();
        army.send(&[id], [55.0, 22.0]);
        // The taut string round the two corners, for a radius of 0.5.
        let (taut, seconds) = (59.0, army.finish(60.0));
        assert!(
            seconds < taut / 3.0 * slack + 0.5 && route.length < taut * slack,
            "{seconds} s, {route:?}"
        );
        assert_eq!((army.at(id), army.heard(id)), (vec2(55.0, 22.0), vec![Arrived]));
    }
}

#[test]
fn very_fast_units_find_their_way_too() {
    for kind in [
        Kind::new(),
        soldier().max_speed(300.0).max_accel(3000.0),
        soldier().max_speed(40.0).max_accel(20.0),
    ] {
        let mut army = Army::on(cup());
        let id = army.one(kind, [25.0, 28.0]);
        army.send(&[id], [55.0, 22.0]);
        army.finish(12.0);
        assert_eq!((army.at(id), army.heard(id)), (vec2(55.0, 22.0), vec![Arrived]));
    }
}

#[test]
fn a_goal_in_a_sealed_room_is_approached_and_reported_once() {
    for count in [1, 30] {
        let mut army = Army::on(walled(
            [50, 40],
            &[[30, 10, 40, 10], [30, 30, 40, 30], [30, 10, 30, 30], [40, 10, 40, 30]],
        ));
        let ids = army.add(soldier(), 0, block(count.min(5), 1 + count / 6, 1.2, [5.0, 20.0]));
        assert_eq!(
            army.can_reach(army.agent(ids[0]).unwrap().kind(), [5.0, 20.0], [38.0, 20.5]),
            Ok(false)
        );
        army.send(&ids, [38.0, 20.5]);
        army.finish(40.0);
        army.run(5.0);
        assert!(ids.iter().all(|&id| army.heard(id) == [Unreachable]
            && army.at(id).distance(vec2(41.5, 20.5)) <= (count - 1) as f32 / 4.0));
    }
}

#[test]
fn the_giant_takes_the_wide_gap() {
    for (radius, through) in [(0.5, 10.0..12.0), (0.95, 10.0..12.0), (4.0, 40.0..50.0)] {
        let mut army =
            Army::on(walled([60, 60], &[[30, 0, 30, 9], [30, 12, 30, 39], [30, 50, 30, 59]]));
        let id = army.one(soldier().radius(radius), [10.0, 8.0]);
        army.send(&[id], [50.0, 8.0]);
        army.watch(40.0, |army| {
            assert!((army.at(id).x - 30.5).abs() > 0.5 || through.contains(&army.at(id).y))
        });
        assert_eq!(army.heard(id), [Arrived]);
    }
}

#[test]
fn classes_and_costs_decide_the_way() {
    let lowest = |class: Class, terrain| {
        let mut map = Map::new(40, 40).unwrap();
        map.fill([15, 10], [24, 39], terrain).unwrap();
        let mut army = Army::on(map);
        let id = army.one(soldier().class(class), [5.0, 20.0]);
        army.send(&[id], [35.0, 20.0]);
        let mut lowest = 20_f32;
        army.watch(16.0, |army| lowest = lowest.min(army.at(id).y));
        assert_eq!(army.heard(id), [Arrived]);
        lowest
    };
    assert!(
        lowest(Class::ground(), Terrain::WATER) < 9.6
            && lowest(Class::ground().cost(Terrain::SWAMP, 5), Terrain::SWAMP) < 10.5
    );
    assert_eq!(
        [lowest(Class::flier(), Terrain::WALL), lowest(Class::ground(), Terrain::SWAMP)],
        [20.0; 2]
    );
}

/// Two blocks that swap sides through a corridor of this width and 20 long.
fn opposed(columns: usize, rows: usize, width: f32) -> Army {
    let half = (width / 0.4) as u32;
    let mut army = Army::on(
        walled([300, 150], &[[100, 0, 199, 74 - half], [100, 75 + half, 199, 149]]).tile_size(0.2),
    );
    for (from, to) in [(9.0, 51.0), (51.0, 9.0)] {
        let ids = army.add(soldier(), 0, block(columns, rows, 1.2, [from, 15.0]));
        army.send(&ids, [to, 15.0]);
    }
    army
}

#[test]
fn opposing_traffic_clears_a_corridor() {
    for (columns, rows, width) in
        [(5, 10, 4.0), (10, 5, 4.0), (8, 8, 3.21), (5, 1, 1.61), (1, 5, 1.61), (1, 1, 1.21)]
    {
        let mut army = opposed(columns, rows, width);
        println!("{} in {width}: {} s", columns * rows, army.finish(120.0));
        assert_eq!(army.arrivals(), 2 * columns * rows);
    }
}

#[test]
fn a_formation_squeezes_through_a_gap_and_forms_again() {
    let mut army = Army::on(walled([70, 40], &[[30, 0, 32, 17], [30, 21, 32, 39]]));
    let places = block(6, 6, 1.5, [12.0, 12.0]);
    let ids = army.add(soldier(), 0, places.clone());
    army.order(&ids, Order::move_in(Formation::new(Shape::Keep), [52.0, 12.0])).unwrap();
    army.finish(50.0);
    army.run(10.0);
    assert!(
        army.places()
            .iter()
            .zip(places)
            .all(|(now, before)| now.distance(before + Vec2::X * 40.0) < 1e-4)
    );
}

#[test]
fn a_gate_takes_effect_at_once_and_units_find_the_new_way() {
    let mut army = Army::on(walled([60, 60], &[[30, 0, 30, 7], [30, 12, 30, 51]]));
    let ids = army.add(soldier(), 0, block(5, 10, 1.2, [12.0, 10.0]));
    army.send(&ids[1..], [50.0, 10.0]);
    army.send(&ids[..1], [50.0, 30.0]);
    for round in 0..24 {
        army.set_tiles([30, 8], [30, 11], [Terrain::GROUND, Terrain::WALL][round % 2]).unwrap();
        army.run(5.0);
    }
    assert_eq!((army.arrivals(), army.log.len()), (50, 50));
    assert!(army.places().iter().all(|at| at.x > 40.0));
}

#[test]
fn in_a_dead_end_a_unit_turns_on_the_spot() {
    for kind in [soldier().turn_rate(1.0), soldier().turn_radius(4.0)] {
        let mut army =
            Army::on(walled([40, 21], &[[10, 0, 39, 9], [10, 12, 39, 20], [30, 0, 39, 20]]));
        let id = army.one(kind, [28.0, 11.0]);
        army.send(&[id], [3.0, 3.0]);
        army.finish(40.0);
        assert_eq!(army.heard(id), [Arrived]);
    }
}

#[test]
fn waypoints_and_chases_go_round_walls() {
    let mut army = Army::on(cup());
    let (walker, hunter) = (
        army.one(soldier(), [25.0, 20.0]),
        army.one(soldier().lock(LockOn::new(9.0, 1.0)), [25.0, 40.0]),
    );
    let prey = army.add(soldier(), 1, [[33.0, 40.0]])[0];
    army.order(&[walker], Order::waypoints([[35.0, 20.0], [25.0, 25.0], [5.0, 5.0]])).unwrap();
    army.lock_on(hunter, prey).unwrap();
    army.order(&[hunter], Order::chase(8.0)).unwrap();
    let mut nearest = f32::INFINITY;
    army.watch(45.0, |army| nearest = nearest.min(army.at(walker).distance(vec2(35.0, 20.0))));
    assert!(nearest < 0.6 && army.heard(walker) == [Arrived]);
    assert!(
        army.line_of_sight(army.at(hunter), army.at(prey)).unwrap()
            && army.at(hunter).distance(army.at(prey)) < 9.1
    );
}

#[test]
fn route_work_is_budgeted_and_a_short_trip_is_cheap() {
    let stripes: Vec<_> =
        (1..20).map(|n| [25 * n, 5 * (n % 2), 25 * n, 494 + 5 * (n % 2)]).collect();
    let mut army =
        Army::on(walled([500, 500], &stripes).route_budget(10_000).route_memory(1 << 20));
    let id = army.one(soldier(), [20.0, 10.0]);
    army.send(&[id], [30.0, 10.0]);
    let mut work = 0;
    army.watch(10.0, |army| work += army.stats().route_work());
    assert!(work < 1000 && army.heard(id) == [Arrived], "{work}");

    for group in 0..12 {
        let ids = army.add(soldier(), 0, block(2, 1, 1.5, [10.0, 30.0 + 30.0 * group as f32]));
        army.send(&ids, [460.0, 20.0 + group as f32]);
    }
    army.watch(20.0, |army| {
        assert!(
            army.stats().route_work() <= 10_000 && army.stats().route_bytes() < 9 << 20,
            "{:?}",
            army.stats()
        )
    });
}
