//! Armies flow round corners, through doors and past each other, and gather where they were sent.

#[path = "../../benches/support/crowds.rs"]
mod crowds;

use throng::EventKind::{Arrived, Stuck};
use throng::glam::{Vec2, vec2};
use throng::{AgentId, Kind, Obstacle, Order, Scale, Settings, Terrain};

use crate::army::{Army, block, overlap, soldier, walled};
use crate::support::{assert_near, assert_same_bits, steps};

fn middle(army: &Army) -> Vec2 {
    army.places().iter().sum::<Vec2>() / army.len() as f32
}

/// The furthest that anybody goes in the next ten seconds.
fn unrest(army: &mut Army) -> f32 {
    let mut total = 0.0;
    army.watch(10.0, |army| {
        total += army.agents().map(|agent| agent.motion().length()).fold(0.0, f32::max)
    });
    total * army.settings().dt
}

#[test]
#[ignore = "long"]
fn the_crowds_of_the_bench_meet_their_limits() {
    let scores = crowds::cases().into_iter().map(|case| (case.score(|_| ()), case));
    let missed = scores.filter(|(score, case)| !case.is_met_by(score) || score.half > score.most);
    assert_eq!(
        Vec::from_iter(missed.map(|(score, case)| format!("{}: {score:?}", case.name))),
        [""; 0]
    );
}

#[test]
fn a_block_with_room_marches_as_a_block_at_any_angle_and_scale() {
    for (direction, scale, dt) in [
        (vec2(1.0, 0.0), 1.0, 1.0 / 30.0),
        (vec2(0.8, -0.6), 16.0, 0.1),
        (vec2(-0.28, 0.96), 0.05, 1.0 / 60.0),
    ] {
        let mut army = Army::with(Settings::new().dt(dt));
        let kind = Kind::new().radius(0.5 * scale).max_speed(3.0 * scale).max_accel(6.0 * scale);
        let starts = block(12, 12, 1.3 * scale, [0.0, 0.0]);
        let ids = army.add(kind, 0, starts.clone());
        army.send(&ids, direction * 200.0 * scale);
        army.run(20.0);
        let shift = middle(&army);
        assert!(shift.dot(direction) > 58.0 * scale && overlap(&army) <= 0.0, "{shift}");
        let strays =
            army.places().into_iter().zip(starts).map(|(at, start)| at.distance(start + shift));
        let furthest = strays.fold(0.0, f32::max) / scale;
        assert!(furthest < 3.0, "{furthest} at a scale of {scale}");
    }
}

#[test]
fn a_few_queue_at_the_near_bridge_and_many_take_the_far_one_too() {
    for (side, some_go_round) in [(3, false), (16, true)] {
        let mut army =
            Army::on(walled([100, 80], &[[48, 0, 51, 19], [48, 22, 51, 49], [48, 60, 51, 79]]));
        let ids = army.add(soldier(), 0, block(side, side, 1.25, [25.0, 21.0]));
        army.send(&ids, [80.0, 21.0]);
        let mut went_round = false;
        army.watch(30.0, |army| {
            went_round |= army.places().iter().any(|at| at.x > 50.0 && at.y > 45.0)
        });
        assert_eq!(
            (went_round, army.crowd_costs().any(|square| square.cost > 1.0)),
            (some_go_round, some_go_round)
        );
    }
}

#[test]
fn two_groups_take_turns_in_a_narrow_hall() {
    for (width, side) in [(1, 3), (3, 8)] {
        let mut army = Army::on(walled([100, 40], &[[40, 0, 59, 19], [40, 20 + width, 59, 39]]));
        for (from, to) in [(20.0, 80.0), (80.0, 20.0)] {
            let ids = army.add(soldier().radius(0.4), 0, block(side, side, 1.1, [from, 20.0]));
            army.send(&ids, [to, 20.0]);
        }
        army.finish(70.0);
        let is_across =
            |(n, at): (usize, &Vec2)| if n < side * side { at.x > 70.0 } else { at.x < 30.0 };
        assert!(
            army.arrivals() == army.len() && army.places().iter().enumerate().all(is_across),
            "through {width}: {:?}",
            army.places()
        );
    }
}

#[test]
fn a_crowd_does_not_stop_outside_a_door_while_there_is_room_within() {
    for goal in [[28.0, 15.5], [29.0, 13.0]] {
        let mut army = Army::with(Settings::new().dt(0.05));
        army.set_map(walled([50, 31], &[[25, 0, 25, 13], [25, 17, 25, 30]])).unwrap();
        let ids =
            army.add(soldier().radius(0.375).max_accel(20.0), 0, block(10, 10, 0.9, [14.0, 15.5]));
        army.send(&ids, goal);
        army.finish(40.0);
        let hindmost = army.places().iter().map(|at| at.x).fold(f32::INFINITY, f32::min);
        assert!(army.arrivals() == 100 && hindmost > 26.0, "{hindmost}");
    }
}

#[test]
fn a_crowd_is_centred_on_its_goal_whether_it_came_at_once_or_one_by_one() {
    for (together, pause) in [(100, 0.0), (1, 1.5), (10, 4.0)] {
        let mut army = Army::new();
        let mut ids = army.add(soldier(), 0, block(10, 10, 1.3, [0.0, 0.0]));
        ids.sort_by(|&a, &b| army.at(b).x.total_cmp(&army.at(a).x));
        for ids in ids.chunks(together) {
            army.send(ids, [40.0, 0.0]);
            army.run(pause);
        }
        army.finish(60.0);
        let off = middle(&army).distance(vec2(40.0, 0.0));
        assert!(army.arrivals() == 100 && off < 1.2, "{off} when {together} came together");
        army.run(1.0);
        assert!(unrest(&mut army) < 0.01);
    }
}

#[test]
fn a_crowd_of_any_size_and_speed_ends_within_a_body_of_its_goal() {
    for (side, speed) in [2, 3, 4, 5, 10].into_iter().flat_map(|side| [(side, 3.0), (side, 10.0)]) {
        let mut army = Army::with(Settings::new());
        let kind = soldier().max_speed(speed).max_accel(3.0 * speed);
        let ids = army.add(kind, 0, block(side, side, 1.5, [0.0, 0.0]));
        army.send(&ids, [24.0, 17.0]);
        army.finish(30.0);
        let off = middle(&army).distance(vec2(24.0, 17.0));
        assert!(off < 1.0, "{off} for a side of {side} at speed {speed}");
    }
}

#[test]
fn building_far_away_does_not_blind_a_group_to_its_queue() {
    let mut army =
        Army::on(walled([140, 80], &[[48, 0, 51, 19], [48, 22, 51, 49], [48, 60, 51, 79]]));
    let ids = army.add(soldier(), 0, block(16, 16, 1.25, [25.0, 21.0]));
    army.send(&ids, [80.0, 21.0]);
    for round in 0..50 {
        army.set_tiles([135, round], [135, round], Terrain::WALL).unwrap();
        army.run(0.5);
        assert!(army.crowd_costs().next().is_some(), "it has no chart in round {round}");
    }
}

#[test]
fn a_group_does_not_dither_at_a_gate_that_toggles() {
    let mut army = Army::on(walled([60, 60], &[[30, 0, 30, 7], [30, 12, 30, 51]]));
    let gate = army.add_obstacle(Obstacle::cuboid([30.0, 8.0], [31.0, 12.0])).unwrap();
    let ids = army.add(soldier(), 0, block(6, 6, 1.2, [6.0, 20.0]));
    army.send(&ids, [50.0, 10.0]);
    for round in 0..35 {
        army.set_gate(gate, &[0][..round % 2]).unwrap();
        army.run(2.0);
    }
    assert_eq!(army.arrivals(), 36);
}

#[test]
fn a_queue_stays_apart_at_twenty_steps_a_second() {
    let mut army = Army::with(Settings::new().dt(0.05));
    army.set_map(walled([80, 50], &[[40, 0, 43, 22], [40, 27, 43, 49]])).unwrap();
    let ids = army.add(soldier(), 0, block(14, 14, 1.25, [25.0, 25.0]));
    army.send(&ids, [65.0, 25.0]);
    let mut overlaps = Vec::new();
    army.watch(25.0, |army| overlaps.push(overlap(army)));
    overlaps.sort_by(f32::total_cmp);
    assert!(overlaps[475] < 0.15, "{:?}", &overlaps[475..]);
}

#[test]
fn a_chart_that_is_half_drawn_is_not_changed_by_saves_hashes_or_snapshots() {
    let start = || {
        let mut army = Army::on(walled([220, 220], &[[100, 0, 103, 170]]));
        let ids = army.add(soldier(), 0, block(45, 45, 1.1, [70.0, 130.0]));
        army.send(&ids, [190.0, 60.0]);
        army
    };
    let (mut left_alone, mut disturbed) = (start(), start());
    for step in 0..40 {
        left_alone.step();
        let snapshot = disturbed.snapshot();
        disturbed.step();
        disturbed.restore(&snapshot);
        disturbed.step();
        if step % 3 == 0 {
            *disturbed = crate::old_saves::load::<2>(&disturbed.save()).unwrap();
        }
    }
    assert!(left_alone.crowd_costs().count() > 0);
    assert_eq!(disturbed.state_hash(), left_alone.state_hash());
}

#[test]
fn groups_whose_destinations_overlap_settle_as_one_crowd() {
    let mut army = Army::with(Settings::new().dt(0.05));
    for corner in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)] {
        let kind = Kind::new().radius(0.3).max_speed(2.0).max_accel(10.0);
        let ids = army.add(kind, 0, block(16, 16, 0.7, (corner * 20.0).into()));
        army.send(&ids, corner * -2.5);
    }
    army.finish(50.0);
    let furthest = army.places().iter().map(|at| at.length()).fold(0.0, f32::max);
    assert!(army.arrivals() == 1024 && furthest < 16.0, "{} within {furthest}", army.arrivals());
}

#[test]
fn infantry_go_round_a_parked_tank() {
    let mut army = Army::with(Settings::new().dt(0.05));
    let tank = army.one(soldier().radius(1.0).mass(30.0).turn_radius(3.0), [30.0, 0.0]);
    let ids = army.add(soldier().radius(0.375).max_accel(20.0), 0, block(14, 14, 0.9, [5.0, 0.0]));
    army.send(&ids, [60.0, 0.0]);
    army.finish(40.0);
    assert_near(army.at(tank), [30.0, 0.0], 0.7);
}

#[test]
fn a_gap_that_is_plugged_is_gone_round() {
    type Plug = fn(&mut Army, &[AgentId]);
    let hold: Plug = |army, ids| _ = army.order(ids, Order::Hold).unwrap();
    let turn_hostile: Plug = |army, ids| ids.iter().for_each(|&id| army.set_team(id, 1).unwrap());
    let stun: Plug = |army, ids| {
        ids.iter().for_each(|&id| army.set_scale(id, Scale::new().speed(0.0)).unwrap());
        army.send(ids, [1.0, 8.0]);
    };
    for plug in [hold, turn_hostile, stun] {
        let mut army = Army::on(walled([17, 10], &[[8, 0, 8, 0], [8, 3, 8, 4], [8, 7, 8, 9]]));
        let ids = army.add(soldier(), 0, [[8.5, 1.5], [8.5, 2.5]]);
        plug(&mut army, &ids);
        let mover = army.one(soldier(), [2.0, 2.0]);
        army.send(&[mover], [14.0, 2.0]);
        army.run(10.0);
        assert_eq!((army.heard(mover), army.at(mover)), (vec![Arrived], vec2(14.0, 2.0)));
    }
}

#[test]
fn a_fast_unit_gets_past_slow_ones() {
    let mut army = Army::new();
    let slow = army.add(soldier().max_speed(1.0), 0, block(6, 6, 1.2, [10.0, 0.0]));
    let fast = army.one(soldier().max_speed(4.0), [0.0, 0.0]);
    army.send(&slow, [200.0, 0.0]);
    army.send(&[fast], [60.0, 0.0]);
    army.run(1.3 * 60.0 / 4.0);
    assert_eq!(army.heard(fast), [Arrived]);
}

#[test]
fn units_that_are_told_to_hold_while_they_overlap_part() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, block(2, 2, 0.6, [0.0, 0.0]));
    army.order(&ids, Order::Hold).unwrap();
    army.run(2.0);
    assert!(overlap(&army) < 0.05 && unrest(&mut army) == 0.0);
}

#[test]
fn two_whose_goals_cannot_both_be_had_come_to_rest() {
    for (from, to) in [([1.5, 10.5], [6.5, 5.5]), ([1.5, 10.5], [5.7, 6.3])] {
        let mut army = Army::on(walled([12, 1], &[]));
        for (from, to) in from.into_iter().zip(to) {
            let id = army.one(soldier(), [from, 0.5]);
            army.send(&[id], [to, 0.5]);
        }
        army.finish(30.0);
        army.run(20.0);
        assert_eq!((army.log.len(), unrest(&mut army)), (2, 0.0));
    }
}

#[test]
fn clicking_again_and_again_slows_nobody() {
    for side in [1, 2, 8] {
        let progress = |wobble: Option<f32>| {
            let mut army = Army::on(walled([80, 60], &[[38, 0, 41, 39]]));
            let ids = army.add(soldier(), 0, block(side, side, 1.2, [20.0, 10.0]));
            for click in 0..120 {
                if click == 0 || wobble.is_some() {
                    army.send(&ids, [60.0 + wobble.unwrap_or(0.0) * (click % 5) as f32, 10.0]);
                }
                army.run(1.0 / 6.0);
            }
            middle(&army).distance(vec2(60.0, 10.0))
        };
        let [once, same, near] = [None, Some(0.0), Some(0.3)].map(progress);
        assert!(
            same < once + 1.0 && near < once + 1.5,
            "{once}, {same} and {near} for a side of {side}"
        );
    }
}

#[test]
fn steps_longer_than_a_tile_get_through_a_door() {
    let mut army = Army::with(Settings::new().dt(0.5));
    army.set_map(walled([12, 12], &[[0, 6, 4, 6], [6, 6, 11, 6]])).unwrap();
    let ids = army.add(soldier(), 0, [[2.5, 3.5], [1.5, 2.5]]);
    army.send(&ids, [1.5, 10.0]);
    army.finish(30.0);
    assert_eq!(army.arrivals(), 2);
}

#[test]
fn a_group_that_is_walled_in_by_enemies_is_stuck_within_seconds() {
    let mut army = Army::on(walled([60, 8], &[]));
    let line = block(2, 8, 1.0, [30.0, 4.0]);
    army.add(soldier(), 1, line.clone());
    let ids = army.add(soldier(), 0, block(6, 6, 1.2, [20.0, 4.0]));
    army.send(&ids, [50.0, 4.0]);
    army.finish(20.0);
    assert_eq!(army.count(Stuck), 36);
    army.places().into_iter().zip(line).for_each(|(at, start)| assert_near(at, start, 0.1));
}

#[test]
fn motion_is_what_really_happened() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, [[0.0, 0.0], [0.5, 0.0]]);
    army.step();
    let pushed = army.agent(ids[1]).unwrap();
    assert_near(pushed.motion(), (pushed.position() - vec2(0.5, 0.0)) * 30.0, 1e-4);
    assert!(pushed.motion().x > 1.0 && pushed.velocity() == Vec2::ZERO);
    army.run(2.0);
    army.teleport(ids[0], [9.0, 9.0]).unwrap();
    assert!(army.agents().all(|agent| agent.motion() == Vec2::ZERO));
}

#[test]
fn flows_have_the_same_bits_everywhere_and_after_a_load() {
    let mut world = assert_same_bits(&Settings::new().dt(0.1), |world| {
        world.add_obstacle(Obstacle::polygon([[0.0, 1.2], [6.0, 2.0], [1.0, 20.0]])).unwrap();
        world.add_obstacle(Obstacle::polygon([[0.0, -1.2], [1.0, -20.0], [6.0, -0.4]])).unwrap();
        for (side, radius) in [(-1.0, 0.5), (1.0, 0.35)] {
            let kind = world.add_kind(soldier().radius(radius)).unwrap();
            let spawns = block(8, 8, 1.2, [12.0 * side, 0.0])
                .into_iter()
                .map(|at| throng::Spawn::new(kind, at));
            let ids = world.spawn_many(&Vec::from_iter(spawns)).unwrap();
            world.order(&ids, Order::move_to([-14.0 * side, 0.0])).unwrap();
        }
        steps(world, 90);
    });
    assert!(world.crowd_costs().count() > 100);
    let mut loaded = crate::old_saves::load::<2>(&world.save()).unwrap();
    [&mut world, &mut loaded].into_iter().for_each(|world| steps(world, 60));
    assert_eq!(loaded.state_hash(), world.state_hash());
}
