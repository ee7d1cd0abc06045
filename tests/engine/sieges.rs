//! Attacks on buildings, attack-moves through them, and workers who go between them.

use throng::EventKind::*;
use throng::{AgentId, Map, Obstacle, ObstacleId, Order, Target};

use crate::army::{Army, block, soldier};
use crate::fights::fighter;

/// A wall across the map at x = 30, in parts 5 long that take these times to breach.
fn wall(seconds: &[f32]) -> (Army, Vec<ObstacleId>) {
    let mut army = Army::on(Map::new(60, 40).unwrap());
    let part = |(&seconds, place): (&f32, u8)| {
        let y = 5.0 * f32::from(place);
        Obstacle::cuboid([30.0, y], [31.0, y + 5.0]).team(1).breach(seconds)
    };
    let parts = army.add_obstacles(seconds.iter().zip(0..).map(part)).unwrap();
    (army, parts)
}

fn blocked_by(army: &Army) -> Vec<ObstacleId> {
    army.log
        .iter()
        .filter(|event| event.kind == Blocked)
        .filter_map(|event| event.building)
        .collect()
}

#[test]
fn a_siege_spreads_along_the_wall_and_goes_on_through_the_breach() {
    let (mut army, parts) = wall(&[10.0; 8]);
    let units = army.add(fighter(8.0), 0, block(8, 6, 1.3, [15.0, 22.0]));
    army.order(&units, Order::attack_move([50.0, 22.0]).range(0.2)).unwrap();
    army.run(25.0);
    let blocked = blocked_by(&army);
    assert!(blocked.len() >= 24 && blocked.len() == army.log.len() && blocked.contains(&parts[4]));
    assert!(army.places().iter().all(|place| place.x < 30.0));
    army.remove_obstacle(parts[4]).unwrap();
    army.finish(30.0);
    assert!(army.arrivals() == 48 && army.places().iter().all(|place| place.x > 40.0));
}

#[test]
fn once_the_wall_is_breached_all_go_on_to_the_building_behind_it() {
    let (mut army, mut parts) = wall(&[10.0; 8]);
    let hall = Obstacle::cuboid([42.0, 19.0], [48.0, 25.0]).team(1).breach(30.0);
    let hall = army.add_obstacle(hall).unwrap();
    let side = army.add_obstacle(Obstacle::cuboid([38.0, 29.0], [41.0, 30.0]).team(1).breach(10.0));
    parts.push(side.unwrap());
    let units = army.add(fighter(8.0), 0, block(2, 12, 1.5, [15.0, 22.0]));
    army.order(&units, Order::attack_move([45.0, 22.0]).range(6.0)).unwrap();
    let strike = |army: &Army, buildings: &[ObstacleId]| {
        let is_meant = |target| buildings.iter().any(|&id| target == Target::Building(id));
        army.agents().filter(|unit| unit.in_range().is_some_and(is_meant)).count()
    };
    army.run(15.0);
    assert_eq!(strike(&army, &parts), 24);
    army.remove_obstacle(parts[5]).unwrap();
    army.run(25.0);
    assert_eq!(strike(&army, &parts), 0);
    assert!(strike(&army, &[hall]) >= 20 && army.places().iter().all(|place| place.x > 31.0));
}

#[test]
fn an_attack_move_breaks_into_a_building_only_for_a_goal_inside_it() {
    for (x, heard) in [(29.0, Arrived), (29.4, Arrived), (29.9, Arrived), (30.5, Blocked)] {
        for radius in [0.3, 0.5, 1.0] {
            let (mut army, _) = wall(&[10.0; 8]);
            let unit = army.one(fighter(8.0).radius(radius), [20.0, 22.0]);
            army.order(&[unit], Order::attack_move([x, 22.0])).unwrap();
            army.run(8.0);
            assert_eq!(army.heard(unit), [heard], "{x}, {radius}");
        }
    }
}

#[test]
fn the_end_of_an_approach_names_its_building() {
    let (mut army, parts) = wall(&[10.0]);
    let worker = army.one(soldier(), [20.0, 2.0]);
    army.order(&[worker], Order::approach(parts[0], 0.2)).unwrap();
    army.finish(10.0);
    assert_eq!((army.log[0].kind, army.log[0].building), (Arrived, Some(parts[0])));
}

#[test]
fn an_attack_move_takes_the_quickest_way_through_or_round() {
    let outcome = |seconds: &[f32], team, order| {
        let (mut army, parts) = wall(seconds);
        let units = army.add(soldier(), team, [[20.0, 2.5]]);
        army.order(&units, order).unwrap();
        army.run(30.0);
        let part =
            blocked_by(&army).first().map(|id| parts.iter().position(|part| part == id).unwrap());
        (army.heard(units[0]), part)
    };
    let order = || Order::attack_move([40.0, 2.5]);
    assert_eq!(outcome(&[2.0; 6], 0, order()), (vec![Blocked], Some(0)));
    assert_eq!(outcome(&[60.0; 6], 0, order()), (vec![Arrived], None));
    assert_eq!(
        outcome(&[60.0, 60.0, 60.0, 5.0, 60.0, 60.0, 60.0, 60.0], 0, order()),
        (vec![Blocked], Some(3))
    );
    assert_eq!(outcome(&[2.0; 8], 1, order()), (vec![Unreachable], None));
    assert_eq!(outcome(&[2.0; 8], 0, Order::move_to([40.0, 2.5])), (vec![Unreachable], None));
}

#[test]
fn an_attack_on_a_building_lasts_until_it_is_removed() {
    let mut army = Army::new();
    let keep = army.add_obstacle(Obstacle::cuboid([10.0, -2.0], [14.0, 2.0])).unwrap();
    let units = army.add(soldier(), 0, block(4, 3, 1.3, [0.0, 0.0]));
    army.order(&units, Order::attack(keep).range(0.3)).unwrap();
    army.run(15.0);
    assert!(units.iter().all(|&id| army.heard(id).last() == Some(&InRange)));
    assert!(army.log.iter().all(|event| event.building == Some(keep) && event.other.is_none()));
    army.remove_obstacle(keep).unwrap();
    army.step();
    assert!(units.iter().all(|&id| army.heard(id).ends_with(&[OutOfRange, Cancelled])));
}

#[test]
fn workers_deliver_nearly_as_much_as_they_would_without_bodies() {
    let deliveries = |radius| {
        let mut army = Army::on(Map::new(64, 40).unwrap());
        let boxes = [
            [8, 18, 12, 22],
            [40, 18, 44, 22],
            [20, 14, 24, 19],
            [20, 21, 24, 26],
            [29, 17, 33, 21],
            [29, 23, 33, 27],
        ];
        let boxes = boxes.map(|corners| corners.map(|part| part as f32));
        let sites =
            army.add_obstacles(boxes.map(|[a, b, c, d]| Obstacle::cuboid([a, b], [c, d]))).unwrap();
        let workers =
            army.add(soldier().radius(radius).max_accel(20.0), 0, block(4, 6, 1.0, [48.0, 20.0]));
        let mut trips = [0; 24];
        let mut idle: Vec<AgentId> = workers;
        for _ in 0..3600 {
            for id in idle {
                army.order(&[id], Order::approach(sites[trips[id.number() as usize] % 2], 0.2))
                    .unwrap();
            }
            army.step();
            idle = army.events().iter().map(|event| event.agent).collect();
            army.events().iter().for_each(|event| {
                trips[event.agent.number() as usize] += usize::from(event.kind == Arrived)
            });
        }
        trips.iter().sum::<usize>() as f32
    };
    let share = deliveries(0.375) / deliveries(0.0);
    assert!(share >= 0.75, "{share}");
    println!("workers {share}");
}
