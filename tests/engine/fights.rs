//! The orders that have targets, and how units choose those.

use std::f32::consts::PI;

use proptest::prelude::*;
use throng::EventKind::*;
use throng::glam::{Vec2, vec2};
use throng::{AgentId, Camera, Class, Kind, LockOn, Map, Obstacle, Order, Priority, Terrain};

use crate::army::{Army, block, overlap, soldier, walled};
use crate::support::seeded;

fn sight(range: f32) -> LockOn {
    LockOn::new(range, PI).priority(Priority::Nearest)
}

pub fn fighter(range: f32) -> Kind<2> {
    soldier().lock(sight(range))
}

fn gap(army: &Army, one: AgentId, other: AgentId) -> f32 {
    let radius = |id| army.agent(id).unwrap().radius();
    army.at(one).distance(army.at(other)) - radius(one) - radius(other)
}

fn target(army: &Army, id: AgentId) -> Option<AgentId> {
    army.agent(id).unwrap().target()
}

fn river() -> Map {
    let mut map = Map::new(40, 20).unwrap();
    map.fill([20, 0], [22, 19], Terrain::WATER).unwrap();
    map
}

#[test]
fn attacks_are_queued_and_each_tells_when_to_fire() {
    let mut army = Army::on(walled([40, 20], &[[15, 0, 15, 16]]));
    let unit = army.one(fighter(3.0), [2.0, 2.0]);
    let foes = army.add(soldier(), 1, [[30.0, 2.0], [5.0, 10.0]]);
    for &foe in &foes {
        army.queue(&[unit], Order::attack(foe).range(1.0)).unwrap();
    }
    for &foe in &foes {
        army.log.clear();
        army.run(20.0);
        assert!((gap(&army, unit, foe) - 1.0).abs() < 0.05 && target(&army, unit) == Some(foe));
        assert_eq!(
            army.log.last().map(|event| (event.kind, event.other)),
            Some((InRange, Some(foe)))
        );
        army.despawn(foe).unwrap();
    }
    army.log.clear();
    army.run(1.0);
    assert_eq!(army.heard(unit), [Lost, OutOfRange, Cancelled]);
}

#[test]
fn an_attack_needs_a_target_that_some_member_can_hit() {
    let mut army = Army::new();
    let plane = army.add(soldier(), 1, [[9.0, 0.0]])[0];
    let sword = army.one(soldier().lock(sight(20.0).targets(vec![])), [0.0, 0.0]);
    let bow = army.one(fighter(20.0), [0.0, 2.0]);
    assert!(army.order(&[sword], Order::attack(plane)).is_err());
    assert!(army.order(&[bow], Order::attack(sword)).is_err());
    assert_eq!(army.lock(sword).unwrap(), None);
    army.order(&[sword, bow], Order::attack(plane).range(3.0)).unwrap();
    army.run(5.0);
    assert_eq!([army.heard(sword), army.heard(bow)], [vec![Cancelled], vec![Locked, InRange]]);
}

#[test]
fn a_hidden_target_is_sought_where_it_was_last_seen() {
    let mut army = Army::new();
    let (unit, foe) =
        (army.one(fighter(30.0), [0.0, 0.0]), army.add(soldier(), 1, [[12.0, 0.0]])[0]);
    army.order(&[unit], Order::attack(foe)).unwrap();
    army.run(1.0);
    army.set_hidden(foe, &[0]).unwrap();
    army.send(&[foe], [12.0, 15.0]);
    army.run(10.0);
    assert!(
        army.at(unit).distance(vec2(11.0, 0.0)) < 0.3 && army.candidates(unit).unwrap().is_empty()
    );
    army.set_hidden(foe, &[]).unwrap();
    army.run(8.0);
    assert_eq!(army.heard(unit), [Locked, Lost, OutOfReach, Locked, InRange]);
}

#[test]
fn artillery_backs_off_and_stays_in_range() {
    let mut army = Army::new();
    let gun = army.one(soldier().lock(sight(20.0).min_range(4.0).attack_range(8.0)), [0.0, 0.0]);
    let foe = army.add(soldier().max_speed(1.5), 1, [[3.0, 0.0]])[0];
    army.order(&[gun], Order::attack(foe)).unwrap();
    army.run(3.0);
    army.send(&[foe], [-15.0, 0.0]);
    army.watch(15.0, |army| assert!((3.9..8.1).contains(&gap(army, gun, foe))));
    assert_eq!(army.heard(gun), [Locked, InRange]);
}

#[test]
fn an_attack_move_chases_within_its_leash_and_goes_on() {
    let mut army = Army::new();
    let unit = army.one(soldier().lock(sight(10.0).leash(8.0)), [0.0, 0.0]);
    let foes = army.add(soldier(), 1, [[15.0, 4.0], [45.0, -5.0]]);
    army.order(&[unit], Order::attack_move([60.0, 0.0]).range(0.2)).unwrap();
    army.run(3.5);
    army.send(&foes[..1], [15.0, 80.0]);
    army.watch(25.0, |army| assert!(army.at(unit).y < 8.0));
    assert!(gap(&army, unit, foes[1]) < 0.25);
    army.despawn(foes[1]).unwrap();
    army.finish(10.0);
    assert_eq!(army.heard(unit), [Locked, Lost, Locked, InRange, Lost, OutOfRange, Arrived]);
    assert_eq!(army.at(unit), vec2(60.0, 0.0));
}

#[test]
fn an_attack_move_is_not_drawn_to_an_enemy_across_a_river() {
    let mut army = Army::on(river());
    let unit = army.one(fighter(12.0), [17.0, 2.0]);
    army.add(soldier(), 1, [[24.0, 10.0]]);
    army.order(&[unit], Order::attack_move([17.0, 18.0])).unwrap();
    army.finish(7.0);
    assert_eq!(army.heard(unit), [Arrived]);
}

#[test]
fn a_patrol_fights_and_then_goes_round_again() {
    for (count, points) in
        [(1, vec![[20.0, 0.0]]), (3, vec![[20.0, 0.0], [20.0, 12.0], [0.0, 0.0]])]
    {
        let mut army = Army::new();
        let units = army.add(fighter(6.0), 0, block(count, count, 1.3, [0.0, 0.0]));
        let foe = army.add(soldier(), 1, [[14.0, -4.0]])[0];
        army.order(&units, Order::patrol(points)).unwrap();
        army.run(10.0);
        assert!(army.count(InRange) >= count);
        army.despawn(foe).unwrap();
        let mut ends = vec![true];
        army.watch(45.0, |army| {
            let x = army.at(units[0]).x;
            ends.extend((!(3.0..17.0).contains(&x)).then_some(x > 10.0));
        });
        ends.dedup();
        assert!(ends.len() >= 4 && army.arrivals() + army.count(Cancelled) == 0, "{ends:?}");
    }
}

#[test]
fn a_unit_that_holds_turns_to_what_comes_in_range() {
    let mut army = Army::new();
    let guard = army.one(soldier().turn_rate(3.0).lock(sight(20.0).attack_range(4.0)), [0.0, 0.0]);
    let foe = army.add(soldier(), 1, [[-12.0, 3.0]])[0];
    army.order(&[guard], Order::Hold).unwrap();
    army.run(1.0);
    assert_eq!(army.heard(guard), []);
    army.send(&[foe], [0.0, 3.0]);
    army.run(6.0);
    assert!(army.agent(guard).unwrap().direction().y > 0.999 && army.at(guard) == Vec2::ZERO);
    army.send(&[foe], [0.0, 9.0]);
    army.run(4.0);
    assert_eq!(army.heard(guard), [Locked, InRange, OutOfRange]);
}

#[test]
fn followers_keep_pace_and_do_not_hinder_their_leader() {
    let journey = |team, files| {
        let mut army = Army::new();
        let leader = army.one(soldier().max_speed(2.0), [0.0, 0.0]);
        let escort = army.add(soldier(), team, block(files, files, 1.3, [-5.0, 0.0]));
        army.order(&escort, Order::follow(leader, 1.0)).unwrap();
        army.send(&[leader], [30.0, 0.0]);
        army.queue(&[leader], Order::move_to([0.0, 0.0])).unwrap();
        army.run(7.0);
        army.watch(7.0, |army| {
            assert!(escort.iter().all(|&id| army.agent(id).unwrap().velocity().length() > 1.0));
        });
        while army.heard(leader).len() < 2 {
            army.step();
        }
        let seconds = army.seconds();
        army.run(15.0);
        assert!(escort.iter().all(|&id| gap(&army, id, leader) < 2.0));
        army.despawn(leader).unwrap();
        army.step();
        assert_eq!(army.count(Cancelled), escort.len());
        seconds
    };
    let alone = journey(0, 0);
    assert_eq!([journey(0, 1), journey(0, 3), journey(1, 3)], [alone; 3]);
}

#[test]
fn archers_let_swords_through_in_a_lane() {
    let mut army = Army::on(Map::new(60, 6).unwrap());
    let kind = || fighter(40.0).radius(0.375).max_accel(20.0);
    let swords = army.add(kind(), 0, block(1, 7, 0.8, [20.0, 3.0]));
    let bows = army.add(kind(), 0, block(3, 7, 0.8, [28.8, 3.0]));
    let foes = army.add(kind(), 1, block(1, 7, 0.8, [40.0, 3.0]));
    army.order(&foes, Order::Hold).unwrap();
    for (ids, range) in [(&bows, 5.0), (&swords, 0.2)] {
        army.set_auto_lock(ids, true).unwrap();
        army.order(ids, Order::chase(range)).unwrap();
    }
    army.run(30.0);
    assert!(swords.iter().filter(|&&id| army.at(id).x > 38.0).count() >= 5);
}

#[test]
fn a_unit_prefers_an_enemy_that_it_can_reach_unless_it_has_a_camera() {
    let mut army = Army::on(river());
    let units = army.add(fighter(12.0), 0, [[17.0, 10.0], [17.0, 12.0]]);
    let foes = army.add(soldier(), 1, [[24.0, 10.0], [3.0, 10.0]]);
    army.set_camera(units[1], Some(Camera::new([17.0, 12.0], [1.0, 0.0]))).unwrap();
    army.set_auto_lock(&units, true).unwrap();
    army.order(&units[..1], Order::chase(0.2)).unwrap();
    army.run(2.0);
    assert_eq!(army.heard(units[0]), [Locked, OutOfReach]);
    army.send(&foes[1..], [10.0, 10.0]);
    army.run(8.0);
    assert_eq!([target(&army, units[0]), target(&army, units[1])], [Some(foes[1]), Some(foes[0])]);
    assert_eq!(army.heard(units[0]).last(), Some(&InRange));
}

#[test]
fn boats_whose_target_is_inland_wait_at_the_shore() {
    let mut army = Army::on(river());
    let foe = army.add(soldier(), 1, [[35.0, 10.0]])[0];
    let boats =
        army.add(soldier().class(Class::boat()), 0, [[21.0, 2.0], [21.0, 4.0], [21.0, 17.0]]);
    army.order(&boats, Order::attack(foe).range(4.0)).unwrap();
    army.run(20.0);
    let places = army.places();
    army.run(60.0);
    assert_eq!((army.places(), army.count(OutOfReach)), (places, 3));
    army.send(&[foe], [26.0, 10.0]);
    army.run(8.0);
    assert_eq!(army.count(InRange), 3);
}

#[test]
fn a_battle_line_does_not_wheel_and_each_fights_whom_it_can_hit() {
    let mut army = Army::new();
    let sides = [(0, [-18.0, 0.0]), (1, [18.0, 5.0])].map(|(team, centre)| {
        army.add(fighter(45.0).turn_rate(9.0), team, block(15, 20, 1.5, centre))
    });
    army.set_auto_lock(&sides.concat(), true).unwrap();
    army.order(&sides.concat(), Order::chase(0.5)).unwrap();
    let (mut in_reach, mut wrong, mut worst) = (0, 0, 0_f32);
    for _ in 0..30 {
        army.run(1.0);
        worst = worst.max(overlap(&army));
        for (&id, foes) in
            (0..2).flat_map(|side| sides[side].iter().zip(std::iter::repeat(&sides[1 - side])))
        {
            if foes.iter().any(|&foe| army.at(id).distance(army.at(foe)) <= 1.5) {
                in_reach += 1;
                wrong += usize::from(target(&army, id).is_none_or(|foe| gap(&army, id, foe) > 0.6));
            }
        }
    }
    assert!(
        in_reach > 1000 && wrong * 50 < in_reach && worst < 0.1,
        "{wrong} of {in_reach}, {worst}"
    );
    let [west, east] = sides.map(|ids| ids.iter().map(|&id| army.at(id)).sum::<Vec2>() / 300.0);
    assert!((east - west).normalize().x > 0.984 && (east + west).x.abs() < 4.0, "{west} {east}");
}

#[test]
fn thousands_that_want_a_target_take_turns() {
    let mut army = Army::new();
    let ids = [0, 1].map(|team| {
        army.add(fighter(200.0), team, block(40, 40, 1.5, [70.0 * f32::from(team), 0.0]))
    });
    army.set_auto_lock(&ids.concat(), true).unwrap();
    for _ in 0..16 {
        army.step();
        assert!(army.events().len() <= 520);
    }
    assert_eq!(army.count(Locked), 3200);
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_unit_with_a_camera_acquires_what_a_lock_would_give(
        walls in prop::collection::vec((1.0..38.0_f32, 1.0..38.0_f32, 0.0..9.0_f32, 0..4), 0..8),
        agents in prop::collection::vec((1.0..39.0_f32, 1.0..39.0_f32, -3.0..3.0_f32, 0..3_u16, any::<bool>()), 2..150),
        (range, half_angle, is_nearest) in (2.0..40.0_f32, 0.1..PI, any::<bool>()),
    ) {
        let mut army = Army::on(Map::new(40, 40).unwrap());
        for (x, y, size, sort) in walls {
            let (tile, end) = ([x as u32, y as u32], (y + 2.0 * size).min(39.0));
            match sort {
                0 => army.set_tiles(tile, [tile[0], end as u32], Terrain::WALL).unwrap(),
                1 => drop(army.add_obstacle(Obstacle::ball([x, y], 0.1 + 0.4 * size)).unwrap()),
                2 => drop(army.add_obstacle(Obstacle::cuboid([x, y], [x + 1.0, end])).unwrap()),
                _ => drop(army.add_obstacle(Obstacle::fence([[x, y], [y, end]])).unwrap()),
            }
        }
        let lock = LockOn::new(range, half_angle).priority(if is_nearest { Priority::Nearest } else { Priority::Ahead });
        let kinds = [Class::ground(), Class::flier()].map(|class| army.add_kind(Kind::new().class(class).lock(lock.clone())).unwrap());
        let mut ids = Vec::new();
        for (x, y, heading, team, flies) in agents {
            let spawn = throng::Spawn::new(kinds[usize::from(flies && team == 2)], [x, y]).team(team);
            let Ok(id) = army.spawn(spawn) else { continue };
            army.set_camera(id, Some(Camera::new([x, y], Vec2::from_angle(heading)))).unwrap();
            ids.push(id);
        }
        army.step();
        let expected = Vec::from_iter(ids.iter().map(|&id| army.lock(id).unwrap()));
        ids.iter().for_each(|&id| army.unlock(id).unwrap());
        army.set_auto_lock(&ids, true).unwrap();
        army.step();
        prop_assert_eq!(Vec::from_iter(ids.iter().map(|&id| target(&army, id))), expected);
    }
}
