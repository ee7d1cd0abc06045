//! Bodies pass, yield, gather and rest, with one set of defaults.

use std::f32::consts::TAU;

use throng::EventKind::{Arrived, ArrivedNear, Stuck};
use throng::glam::{Vec2, vec2};
use throng::{
    Formation, Kind, Limit, LockOn, Order, Scatter, Settings, Shape, Spawn, World2, Yields,
};

use crate::army::{Army, block, overlap, soldier};
use crate::support::{assert_near, assert_same_bits, bird, steps, world, wrapped};

fn assert_at_rest(army: &mut Army) {
    let (mut before, mut travelled) = (army.places(), vec![0.0; army.len()]);
    army.watch(10.0, |army| {
        let now = army.places();
        travelled
            .iter_mut()
            .zip(before.iter().zip(&now))
            .for_each(|(sum, (from, to))| *sum += from.distance(*to));
        before = now;
    });
    let furthest = travelled.into_iter().fold(0.0, f32::max);
    assert!(
        furthest < 0.01 && overlap(army) < 0.05,
        "travelled {furthest}, overlap {}",
        overlap(army)
    );
    assert!(army.agents().all(|agent| agent.is_asleep()));
}

#[test]
fn a_group_gathers_round_one_point_and_rests() {
    for (side, spacing, together) in
        [(10, 1.2, true), (10, 1.0, true), (3, 2.0, true), (20, 1.5, true), (10, 1.2, false)]
    {
        let mut army = Army::new();
        let ids = army.add(soldier(), 0, block(side, side, spacing, [0.0, 0.0]));
        ids.chunks(if together { ids.len() } else { 1 })
            .for_each(|ids| army.send(ids, [33.0, 0.0]));
        army.finish(40.0);
        assert_eq!((army.arrivals(), army.log.len()), (ids.len(), ids.len()));
        assert_at_rest(&mut army);
        let furthest =
            army.places().iter().map(|at| at.distance(vec2(33.0, 0.0))).fold(0.0, f32::max);
        assert!(
            furthest < side as f32 * if together { 0.75 } else { 1.0 },
            "{furthest} of {side}, {together}"
        );
    }
}

#[test]
fn a_goal_under_a_holding_unit_is_arrived_near_and_the_queue_goes_on() {
    let mut army = Army::new();
    let (mover, holder) = (army.one(soldier(), [0.0, 0.0]), army.one(soldier(), [10.0, 0.0]));
    army.order(&[holder], Order::Hold).unwrap();
    army.send(&[mover], [10.0, 0.0]);
    army.queue(&[mover], Order::move_to([20.0, 0.0])).unwrap();
    army.finish(12.0);
    assert_eq!(army.heard(mover), [ArrivedNear, Arrived]);
    assert_eq!(army.places(), [vec2(20.0, 0.0), vec2(10.0, 0.0)]);
}

#[test]
fn a_head_on_pair_passes_on_the_right() {
    for (speed, turn_rate) in [(1.5, f32::INFINITY), (3.0, f32::INFINITY), (3.0, 2.0), (8.0, 6.0)] {
        let mut army = Army::new();
        let ids =
            army.add(soldier().max_speed(speed).turn_rate(turn_rate), 0, [[-5.0, 0.0], [5.0, 0.0]]);
        army.order(&ids[1..], Order::face(TAU / 2.0, Default::default())).unwrap();
        army.finish(5.0);
        army.send(&ids[..1], [5.0, 0.0]);
        army.send(&ids[1..], [-5.0, 0.0]);
        let alone = 10.0 / speed + speed / 6.0;
        army.watch(alone * 1.3, |army| assert!(overlap(army) < 0.05 && army.at(ids[0]).y <= 0.0));
        assert_eq!(army.places(), [vec2(5.0, 0.0), vec2(-5.0, 0.0)], "at speed {speed}");
    }
}

#[test]
fn a_mover_gets_through_idle_friends_and_round_holding_ones() {
    for (columns, rows, holding) in
        [(6, 5, false), (5, 6, false), (6, 5, true), (5, 6, true), (2, 15, true)]
    {
        let mut army = Army::new();
        let places = block(columns, rows, 1.0, [10.0, 0.0]);
        let friends = army.add(soldier(), 0, places.clone());
        if holding {
            army.order(&friends, Order::Hold).unwrap();
        }
        let mover = army.one(soldier(), [0.0, 0.0]);
        army.send(&[mover], [20.0, 0.0]);
        army.finish(2.0 * (20.0 / 3.0 + 0.5));
        assert_eq!(army.heard(mover), [Arrived]);
        assert!(!holding || army.places()[..30] == places);
    }
}

#[test]
fn a_friend_that_was_pushed_off_its_own_goal_goes_back() {
    let mut army = Army::new();
    let friend = army.one(soldier(), [9.0, 0.0]);
    army.send(&[friend], [10.0, 0.0]);
    let tank = army.one(soldier().radius(2.0).mass(50.0).foresight(0.0), [0.0, 0.0]);
    army.send(&[tank], [20.0, 0.0]);
    let mut furthest = 0_f32;
    army.watch(12.0, |army| furthest = furthest.max(army.at(friend).y.abs()));
    assert!(furthest > 2.0);
    assert_eq!((army.at(friend), army.heard(friend)), (vec2(10.0, 0.0), vec![Arrived]));
}

#[test]
fn a_heavy_body_gives_way_by_mass_to_friends_and_not_to_enemies() {
    let shifted = |mass, team, yields| {
        let mut army = Army::new();
        let heavy =
            army.add(soldier().radius(1.5).mass(mass).yields(yields), team, [[8.0, 0.0]])[0];
        for id in army.add(soldier(), 0, block(5, 4, 1.1, [0.0, 0.0])) {
            army.drive(id, [0.0, 0.0]).unwrap();
            let y = army.at(id).y;
            army.send(&[id], [30.0, y * 0.2]);
        }
        army.run(8.0);
        army.at(heavy).distance(vec2(8.0, 0.0))
    };
    let [light, heavy] = [1.0, 50.0].map(|mass| shifted(mass, 0, Yields::ToFriends));
    assert!(0.0 < heavy && heavy < 0.5 * light, "{heavy} against {light}");
    assert_eq!([shifted(50.0, 1, Yields::ToFriends), shifted(1.0, 0, Yields::Never)], [0.0; 2]);
    assert!(shifted(1.0, 1, Yields::ToAll) > 0.0);
}

#[test]
fn units_on_one_point_part_without_being_flung() {
    for count in [2, 33, 200] {
        let mut army = Army::new();
        army.add(soldier(), 0, vec![[5.0, 5.0]; count]);
        army.run(5.0);
        assert!(overlap(&army) < 0.05, "{} among {count}", overlap(&army));
        assert!(army.longest_step <= 0.1);
        let furthest =
            army.places().iter().map(|at| at.distance(vec2(5.0, 5.0))).fold(0.0, f32::max);
        assert!(furthest < (count as f32).sqrt(), "{furthest} among {count}");
    }
}

#[test]
#[ignore = "long"]
fn a_pile_thins_out_without_listing_every_pair() {
    let pile = |world: &mut World2| {
        let kind = world.add_kind(soldier()).unwrap();
        world.spawn_many(&vec![Spawn::new(kind, [5.0, 5.0]); 1000]).unwrap();
    };
    let mut army = Army::new();
    pile(&mut army);
    army.watch(20.0, |army| assert!(army.stats().contacts() <= 256 * 1000));
    assert!(overlap(&army) < 0.05 && army.longest_step <= 0.1, "{}", overlap(&army));
    crate::support::assert_same_bits(&Settings::new().dt(0.1), |world| {
        pile(world);
        crate::support::steps(world, 12);
    });
}

#[test]
fn a_giant_and_small_bodies_feel_each_other() {
    let mut army = Army::new();
    army.add(soldier().radius(0.25), 0, block(20, 15, 0.7, [15.0, 0.0]));
    let giant = army.one(soldier().radius(4.0).mass(30.0), [0.0, 0.0]);
    army.run(1.0);
    army.send(&[giant], [30.0, 0.0]);
    let mut pushed_back = false;
    army.watch(20.0, |army| {
        pushed_back |= army.agent(giant).unwrap().explain().pushed.x < 0.0;
        assert!(army.places()[..300].iter().all(|at| at.distance(army.at(giant)) > 4.0));
    });
    assert!(pushed_back && army.heard(giant) == [Arrived] && overlap(&army) < 0.05);
}

#[test]
fn attackers_spread_round_their_target() {
    for (columns, rows, y) in [(6, 5, 0.0), (15, 2, 0.0), (15, 2, 0.13), (15, 2, 0.91)] {
        let mut army = Army::new();
        let attackers = army.add(
            soldier().lock(LockOn::new(40.0, 1.0)),
            0,
            block(columns, rows, 1.2, [0.0, y]),
        );
        let target = army.add(soldier().radius(3.0), 1, [[20.0, 0.0]])[0];
        army.set_auto_lock(&attackers, true).unwrap();
        army.order(&attackers, Order::chase(0.0)).unwrap();
        army.run(25.0);
        let touching =
            attackers.iter().filter(|&&id| army.at(id).distance(army.at(target)) < 3.55).count();
        assert!(touching >= 16 && army.at(target) == vec2(20.0, 0.0), "{touching} reach it");
    }
}

#[test]
fn a_formation_goes_and_comes_back_without_crossing_paths() {
    for shape in [Shape::Box, Shape::Line, Shape::Keep] {
        let mut army = Army::new();
        let ids = army.add(soldier(), 0, block(10, 5, 1.5, [0.0, 0.0]));
        for goal in [[50.0, 0.0], [0.0, 0.0]] {
            let starts = army.places();
            army.order(&ids, Order::move_in(Formation::new(shape).facing(1.0), goal)).unwrap();
            army.finish(35.0);
            army.run(3.0);
            let ends = army.places();
            for (a, b) in (0..50).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(
                    ends[a].distance(ends[b]) > 1.49
                        && (starts[a] - starts[b]).dot(ends[a] - ends[b]) > -1e-3
                );
            }
            assert_near(ends.iter().sum::<Vec2>() / 50.0, goal, 1e-3);
        }
        assert_eq!(army.count(Arrived), 100, "{shape:?}");
        assert!(
            shape != Shape::Keep || army.agents().all(|agent| (agent.heading() - 1.0).abs() < 1e-6)
        );
    }
}

#[test]
fn a_group_can_match_its_slowest() {
    let mut army = Army::new();
    let ids = [army.one(soldier(), [0.0, 0.0]), army.one(soldier().max_speed(1.0), [0.0, 4.0])];
    army.order(&ids, Order::move_in(Formation::new(Shape::Keep).match_speed(true), [20.0, 2.0]))
        .unwrap();
    army.run(10.0);
    assert_eq!(army.at(ids[0]).x, army.at(ids[1]).x);
}

#[test]
fn a_penned_unit_is_stuck_and_can_say_why() {
    let mut army = Army::new();
    army.add(
        soldier(),
        1,
        (0..12)
            .map(|n| libm::sincosf(n as f32 * TAU / 12.0))
            .map(|(sin, cos)| [cos * 2.0, sin * 2.0]),
    );
    let id = army.one(soldier(), [0.0, 0.0]);
    army.send(&[id], [20.0, 0.0]);
    let mut dodged = false;
    army.watch(2.0, |army| {
        let why = army.agent(id).unwrap().explain();
        dodged |= why.limit == Some(Limit::Acceleration)
            && why.wanted.x > 2.9
            && why.avoidance != Vec2::ZERO;
    });
    assert!(dodged);
    assert!(army.finish(15.0) > 1.0 && army.heard(id) == [Stuck]);
    army.run(1.0);
    assert_at_rest(&mut army);
}

#[test]
fn a_driven_unit_is_not_pushed_and_other_layers_pass_through() {
    let mut army = Army::new();
    let (hero, flier) =
        (army.one(soldier(), [8.0, 0.0]), army.one(soldier().layers(2), [8.0, 1.0]));
    army.drive(hero, [-1.0, 0.0]).unwrap();
    let crowd = army.add(soldier(), 0, block(4, 4, 1.1, [0.0, 0.0]));
    army.send(&crowd, [20.0, 0.0]);
    army.run(10.0);
    assert_near(army.at(hero), [-2.0 + 1.0 / 12.0, 0.0], 1e-3);
    assert_eq!((army.at(flier), army.agent(flier).unwrap().is_asleep()), (vec2(8.0, 1.0), true));
}

#[test]
fn bodies_keep_apart_in_3d() {
    let mut world = world(Settings::<3>::new().dt(1.0 / 30.0));
    let kind = world.add_kind(soldier()).unwrap();
    let ids = world.spawn_many(&[Spawn::new(kind, [0.0; 3]); 60]).unwrap();
    world.order(&ids, Order::move_to([10.0, 0.0, 10.0])).unwrap();
    steps(&mut world, 600);
    for agent in world.agents() {
        assert!(
            world.query().k_nearest(agent.position(), 2).unwrap()[1].distance > 0.95
                && agent.is_asleep()
        );
    }
}

/// Sends `count` units across a ring. Returns the steps until all are near their goals, and the worst overlap.
fn ring(count: usize, radius: f32, speed: f32) -> (u64, f32) {
    let mut army = Army::with(Settings::new().dt(0.25));
    let starts = (0..count).map(|n| libm::sincosf(n as f32 * TAU / count as f32));
    let starts: Vec<_> = starts.map(|(sin, cos)| vec2(cos, sin) * 0.8 * count as f32).collect();
    let ids =
        army.add(Kind::new().radius(radius).max_speed(speed).max_accel(2.0), 0, starts.clone());
    ids.iter().zip(&starts).for_each(|(&id, &start)| army.send(&[id], -start));
    let mut worst = 0_f32;
    while army.steps() < 20 * count as u64
        && army.places().iter().zip(&starts).any(|(at, start)| at.distance(-*start) > 1.5)
    {
        army.step();
        worst = worst.max(overlap(&army));
    }
    assert!(army.longest_step <= 0.5 * speed);
    println!(
        "ring of {count}, radius {radius}, speed {speed}: {} steps, overlap {worst}",
        army.steps()
    );
    (army.steps(), worst)
}

#[test]
fn the_ring_of_250() {
    for (count, radius, speed) in
        [(250, 1.5, 1.0), (240, 1.5, 1.0), (257, 1.4, 1.1), (251, 1.6, 1.0), (250, 1.5, 0.9)]
    {
        let (steps, worst) = ring(count, radius, speed);
        assert!(steps as f32 * speed <= 8.8 * count as f32 && worst <= 0.10);
    }
}

#[test]
fn the_ring_of_1000() {
    let (steps, worst) = ring(1000, 1.5, 1.0);
    assert!(steps <= 8000 && worst <= 0.15);
}

#[test]
#[ignore = "long"]
fn a_mixed_battle_has_the_same_bits_everywhere() {
    let world = assert_same_bits(&wrapped::<2>(90.0).dt(0.05), |world| {
        let scout = soldier().radius(0.3).turn_rate(4.0).lock(LockOn::new(6.0, 1.0));
        let kinds = [
            (soldier(), 1500),
            (scout, 1500),
            (soldier().radius(4.0).mass(40.0), 6),
            (bird().radius(0.2), 400),
        ];
        let groups: Vec<_> = kinds
            .into_iter()
            .zip([0, 1, 0, 1])
            .map(|((kind, count), team)| {
                let kind = world.add_kind(kind).unwrap();
                world.scatter(Scatter::new(kind, count).team(team)).unwrap()
            })
            .collect();
        world.order(&groups[0][..500], Order::move_to([1.0, 1.0])).unwrap();
        world.order(&groups[0][500..600], Order::Hold).unwrap();
        world.order(&groups[2], Order::move_in(Formation::new(Shape::Line), [80.0, 40.0])).unwrap();
        world.set_auto_lock(&groups[1][..700], true).unwrap();
        world.order(&groups[1][..700], Order::chase(0.2)).unwrap();
        for round in 0..4 {
            steps(world, 12);
            world.despawn_many(&groups[0][400 + 150 * round..][..150]).unwrap();
            world.knock(groups[1][round], [9.0, 0.0]).unwrap();
        }
    });
    assert!(world.stats().contacts() > 500 && world.stats().awake() < world.len());
}
