//! Small random games, with maps, mixed sizes, orders and edits. Each must end in peace.

use std::collections::BTreeSet;

use proptest::prelude::*;
use throng::glam::{Vec2, vec2};
use throng::{AgentId, EventKind, Formation, Kind, LockOn, Order, Settings, Shape, Spawn, Terrain};

use crate::army::{Army, overlap, walled};
use crate::support::seeded;

const SIDE: u32 = 48;

/// A radius, a speed, a count, and where they start.
type Squad = (f32, f32, usize, Vec2);

#[derive(Debug, Clone)]
enum Turn {
    Order(usize, Order<2>),
    /// An attack on the first of another squad or, if that is a friend, an order to follow it.
    Pursue(usize, usize),
    Fill([u32; 4], bool),
}

fn any_point() -> impl Strategy<Value = Vec2> {
    (2.0..SIDE as f32 - 2.0, 2.0..SIDE as f32 - 2.0).prop_map(|(x, y)| vec2(x, y))
}

fn any_wall() -> impl Strategy<Value = [u32; 4]> {
    (0..SIDE, 0..SIDE, 0..22_u32, 0..3_u32, any::<bool>()).prop_map(
        |(x, y, long, thick, upright)| {
            let (width, height) = if upright { (thick, long) } else { (long, thick) };
            [x, y, (x + width).min(SIDE - 1), (y + height).min(SIDE - 1)]
        },
    )
}

fn any_turn() -> impl Strategy<Value = Turn> {
    let order = prop_oneof![
        5 => any_point().prop_map(Order::move_to),
        3 => (any_point(), prop::sample::select(Shape::ALL), any::<bool>())
            .prop_map(|(goal, shape, march)| Order::move_in(Formation::new(shape).march(march), goal)),
        2 => (any_point(), 0.0..3.0_f32).prop_map(|(goal, range)| Order::attack_move(goal).range(range)),
        1 => [any_point(), any_point()].prop_map(Order::patrol),
        1 => [any_point(), any_point()].prop_map(Order::waypoints),
        1 => Just(Order::Hold),
    ];
    prop_oneof![
        4 => (0..4_usize, order).prop_map(|(squad, order)| Turn::Order(squad, order)),
        1 => (0..4_usize, 0..4_usize).prop_map(|(squad, other)| Turn::Pursue(squad, other)),
        1 => (any_wall(), any::<bool>()).prop_map(|(wall, blocks)| Turn::Fill(wall, blocks)),
    ]
}

/// Removes each agent that somebody with an order has locked on to.
fn kill_targets(army: &mut Army) {
    let fights = |order| matches!(order, Order::Attack { .. } | Order::AttackMove { .. });
    let fighters = army.agents().filter(|agent| agent.orders().any(|(_, order)| fights(order)));
    let targets = BTreeSet::<AgentId>::from_iter(fighters.filter_map(|agent| agent.target()));
    targets.into_iter().for_each(|id| army.despawn(id).unwrap());
    army.step();
}

fn play(dt: f32, walls: &[[u32; 4]], squads: &[Squad], turns: Vec<(Turn, f32)>) {
    let mut army = Army::with(Settings::new().dt(dt));
    army.set_map(walled([SIDE; 2], walls)).unwrap();
    let squads =
        Vec::from_iter(squads.iter().zip(0..).map(|(&(radius, speed, count, start), team)| {
            let kind = army
                .add_kind(
                    Kind::new()
                        .radius(radius)
                        .max_speed(speed)
                        .max_accel(3.0 * speed)
                        .lock(LockOn::new(8.0, 3.0)),
                )
                .unwrap();
            let spawn = |_| {
                let spot = army.free_spot(kind, start).unwrap()?;
                army.spawn(Spawn::new(kind, spot).team(team / 3)).ok()
            };
            Vec::from_iter((0..count).filter_map(spawn))
        }));
    let (mut given, mut fastest) = (0, 0_f32);
    let mut watch = |army: &mut Army, seconds: f32| {
        army.watch(seconds, |army| {
            for agent in army.agents() {
                fastest = fastest
                    .max(agent.motion().length() / army.kind(agent.kind()).unwrap().max_speed);
            }
        })
    };
    for (turn, pause) in turns {
        match turn {
            Turn::Order(squad, order) => {
                let squad = &squads[squad % squads.len()];
                given += if order == Order::Hold { 0 } else { squad.len() };
                army.order(squad, order).unwrap();
            }
            Turn::Pursue(squad, other) => {
                let [squad, other] = [squad, other].map(|place| &squads[place % squads.len()]);
                let Some(&other) = other.first() else { continue };
                let given = army.order(squad, Order::attack(other).range(1.0));
                drop(given.or_else(|_| army.order(squad, Order::follow(other, 1.0))));
            }
            Turn::Fill([x0, y0, x1, y1], blocks) => {
                let terrain = if blocks { Terrain::WALL } else { Terrain::GROUND };
                army.set_tiles([x0, y0], [x1, y1], terrain).unwrap();
            }
        }
        watch(&mut army, pause);
    }
    // Patrols and escorts go on until they are stopped, and fights until one side is dead.
    watch(&mut army, 15.0);
    let is_endless = |order| matches!(order, Order::Patrol { .. } | Order::Follow { .. });
    let endless = army.agents().filter(|agent| agent.orders().any(|(_, order)| is_endless(order)));
    let endless = Vec::from_iter(endless.map(|agent| agent.id()));
    army.order(&endless, Order::Stop).unwrap();
    for _ in 0..200 {
        if army.busy().is_some() {
            watch(&mut army, 1.0);
            kill_targets(&mut army);
        }
    }
    assert_eq!(army.busy(), None);
    assert!(army.log.iter().filter(|event| event.order.is_some()).count() >= given);
    assert_eq!(army.count(EventKind::InRange), army.count(EventKind::OutOfRange));
    watch(&mut army, 30.0);
    army.watch(3.0, |army| {
        let restless = army.agents().find(|agent| agent.motion() != Vec2::ZERO);
        assert_eq!(restless.map(|agent| format!("{agent:?}: {:?}", agent.explain())), None);
    });
    assert!(overlap(&army) < 0.1, "an overlap of {} lasts", overlap(&army));
    assert!(fastest < 2.5, "somebody jumped, at {fastest} times its speed");
}

#[test]
fn units_that_enemies_cut_off_do_not_walk_to_and_fro_for_ever() {
    let squads = [
        (0.3, 2.0, 3, vec2(22.811033, 2.0)),
        (0.3, 2.0, 1, vec2(7.9057097, 24.030296)),
        (0.982039, 2.0, 15, vec2(3.9432154, 24.185102)),
        (0.3796114, 2.0, 2, vec2(6.3170023, 36.861122)),
    ];
    let turns = [(1, [2.0, 2.0]), (3, [2.0, 11.740806])]
        .map(|(squad, goal)| (Turn::Order(squad, Order::move_to(goal)), 0.0));
    play(0.1, &[[0, 0, 0, 0], [10, 21, 11, 32], [10, 33, 10, 45]], &squads, turns.into());
}

#[test]
fn a_patrol_that_is_stopped_among_enemies_comes_to_rest() {
    let squads = [
        (0.60851324, 2.6064894, 23, vec2(7.414439, 18.112123)),
        (0.7882846, 4.637235, 3, vec2(24.04825, 2.0)),
        (0.3, 2.0, 1, vec2(2.0, 2.0)),
        (0.69319385, 4.2662063, 18, vec2(26.638966, 3.0429313)),
    ];
    let column = Order::move_in(Formation::new(Shape::Column), [32.742752, 34.71096]);
    let patrol = Order::patrol([[39.403225, 29.976873], [25.124685, 7.995464]]);
    let turns = [
        (Turn::Order(3, column), 3.8429232),
        (Turn::Pursue(1, 0), 1.235237),
        (Turn::Order(0, patrol), 2.6366172),
        (Turn::Pursue(1, 1), 0.2904101),
        (Turn::Order(1, Order::Hold), 0.6265445),
    ];
    play(0.05, &[], &squads, turns.into());
}

proptest! {
    #![proptest_config(seeded(std::env::var("THRONG_SEEDS").map_or(60, |count| count.parse().unwrap())))]

    #[test]
    fn every_order_ends_and_all_come_to_rest(
        dt in prop::sample::select(vec![1.0 / 30.0, 0.05, 0.1]),
        walls in prop::collection::vec(any_wall(), 0..9),
        squads in prop::collection::vec((0.3..1.0_f32, 2.0..5.0_f32, 1..30_usize, any_point()), 2..5),
        turns in prop::collection::vec((any_turn(), 0.0..4.0_f32), 2..9),
    ) {
        play(dt, &walls, &squads, turns);
    }
}
