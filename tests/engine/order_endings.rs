//! Every order ends with exactly one event, and no limit is exceeded on the way.

use proptest::prelude::*;
use throng::EventKind::{Arrived, Cancelled, Stuck};
use throng::motion::Turn;
use throng::{Dim, Dimension, Kind, Order, Settings, Spawn};

use crate::army::{Army, soldier};
use crate::support::{seeded, world};

fn limit(range: std::ops::Range<f32>, none: f32) -> impl Strategy<Value = f32> {
    prop_oneof![2 => range, 1 => Just(none)]
}

fn any_mover<const D: usize>() -> impl Strategy<Value = Kind<D>> {
    let rates = (
        limit(0.5..200.0, f32::INFINITY),
        limit(0.5..200.0, f32::INFINITY),
        limit(0.3..12.0, f32::INFINITY),
    );
    (
        0.5..40_f32,
        rates,
        prop_oneof![Just(0.0), 0.2..15_f32],
        prop_oneof![3 => Just(0.0), 1 => 0.1..1_f32],
    )
        .prop_map(|(speed, (accel, brake, turn_rate), turn_radius, slowest)| {
            let kind = Kind::new()
                .max_speed(speed)
                .min_speed(speed * slowest)
                .max_accel(accel)
                .max_brake(brake);
            kind.turn_rate(turn_rate).turn_radius(turn_radius)
        })
}

fn any_order<const D: usize>() -> impl Strategy<Value = Order<D>> {
    let point = || {
        (prop::array::uniform::<_, D>(-1.0..1_f32), prop_oneof![Just(0.05), Just(3.0), Just(60.0)])
            .prop_map(|(at, scale)| at.map(|part| part * scale))
    };
    prop_oneof![
        4 => point().prop_map(Order::move_to),
        2 => prop::collection::vec(point(), 1..5).prop_map(Order::waypoints),
        1 => (-7.0..7_f32, prop_oneof![Just(Turn::Shortest), Just(Turn::Left), Just(Turn::Right)]).prop_map(|(heading, turn)| Order::face(heading, turn)),
        1 => (0.0..30_f32).prop_map(Order::brake),
        1 => Just(Order::Stop),
    ]
}

fn length<const D: usize>(from: [f32; D], to: [f32; D]) -> f32 {
    from.iter().zip(to).map(|(from, to)| (to - from) * (to - from)).sum::<f32>().sqrt()
}

fn carry_out<const D: usize>(kind: Kind<D>, dt: f32, pace: f32, orders: Vec<Order<D>>)
where
    Dim<D>: Dimension<D>,
{
    let mut world = world(Settings::new().dt(dt));
    let velocity = std::array::from_fn(|axis| {
        if axis == 0 { (kind.max_speed * pace).max(kind.min_speed) } else { 0.0 }
    });
    let kind_id = world.add_kind(kind.clone()).unwrap();
    let id = world.spawn(Spawn::new(kind_id, [0.0; D]).velocity(velocity)).unwrap();
    let mut waiting: Vec<_> = orders
        .into_iter()
        .filter_map(|order| Some((world.queue(&[id], order.clone()).ok()?, order)))
        .collect();
    let state = |world: &throng::World<D>| {
        world
            .agent(id)
            .map(|agent| (agent.position().into(), agent.speed(), agent.direction().into()))
            .unwrap()
    };

    while !waiting.is_empty() {
        assert!(world.steps() as f32 * dt < 5000.0, "{:?} never ends", waiting[0]);
        let (from, old_speed, old_direction): ([f32; D], f32, [f32; D]) = state(&world);
        world.step();
        let (to, speed, direction) = state(&world);
        assert!((kind.min_speed * 0.9999..=kind.max_speed * 1.0001).contains(&speed));
        assert!(speed - old_speed <= kind.max_accel * dt * 1.001 + 2e-5);
        assert!(old_speed - speed <= kind.max_brake.unwrap() * dt * 1.001 + 2e-5);
        assert!(length(from, to) <= kind.max_speed * dt * 1.001 + 1e-3);
        let turned = 2.0 * libm::asinf((length(old_direction, direction) / 2.0).min(1.0));
        assert!(turned <= kind.turn_rate * dt * 1.001 + 1e-5, "turned {turned}");
        assert!(
            turned * kind.turn_radius <= length(from, to) * 1.001 + 1e-3,
            "turned {turned} in {}",
            length(from, to)
        );
        for event in world.events() {
            let (order_id, order) = waiting.remove(0);
            assert_eq!((event.order, event.kind), (Some(order_id), Arrived));
            if kind.min_speed == 0.0 {
                assert_eq!(speed, 0.0);
                assert!(!matches!(order, Order::Move { goal, .. } if goal != to));
            }
        }
    }
    world.step();
    assert_eq!(world.events(), []);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn in_2d(kind in any_mover::<2>(), dt in 0.01..0.5_f32, pace in 0.0..1_f32, orders in prop::collection::vec(any_order(), 1..4)) {
        carry_out(kind, dt, pace, orders);
    }

    #[test]
    fn in_3d(kind in any_mover::<3>(), dt in 0.01..0.5_f32, pace in 0.0..1_f32, orders in prop::collection::vec(any_order(), 1..4)) {
        carry_out(kind, dt, pace, orders);
    }
}

#[test]
fn a_new_order_cancels_all_in_hand_and_events_come_in_id_order() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, [[0.0, 0.0], [0.0, 5.0]]);
    let first = army.order(&[ids[1], ids[0], ids[1]], Order::move_to([50.0, 0.0])).unwrap();
    let second = army.queue(&ids, Order::Hold).unwrap();
    assert_eq!(
        army.agent(ids[0]).unwrap().orders().collect::<Vec<_>>(),
        [(first, Order::move_to([50.0, 0.0])), (second, Order::Hold)]
    );
    army.despawn(ids[1]).unwrap();
    let third = army.order(&ids[..1], Order::Stop).unwrap();
    army.step();
    let heard: Vec<_> = army
        .log
        .iter()
        .map(|event| (event.agent.number(), event.order.unwrap(), event.kind))
        .collect();
    assert_eq!(
        heard,
        [
            (0, first, Cancelled),
            (0, second, Cancelled),
            (0, third, Arrived),
            (1, first, Cancelled),
            (1, second, Cancelled)
        ]
    );
}

#[test]
fn a_kind_that_cannot_get_there_is_stuck() {
    for kind in [
        soldier().max_speed(0.0),
        soldier().max_accel(0.0),
        soldier().turn_rate(0.0),
        soldier().radius(0.0).max_speed(0.0),
    ] {
        let mut army = Army::new();
        let id = army.one(kind, [0.0, 0.0]);
        army.send(&[id], [0.0, 9.0]);
        assert!(army.finish(300.0) >= 3.0);
        assert_eq!(army.heard(id), [Stuck]);
    }
}

#[test]
fn a_refused_order_names_its_cause_and_changes_nothing() {
    let mut army = Army::new();
    let (walker, flier) =
        (army.one(soldier(), [0.0, 0.0]), army.one(soldier().min_speed(1.0), [0.0, 9.0]));
    let gone = army.one(soldier(), [0.0, 20.0]);
    army.despawn(gone).unwrap();
    army.send(&[walker], [50.0, 0.0]);
    army.run(1.0);
    let hash = army.state_hash();
    for (ids, order, cause) in [
        (vec![walker], Order::move_to([f32::NAN, 0.0]), "`goal`"),
        (vec![walker], Order::waypoints([[0.0; 2]; 0]), "`waypoints`"),
        (vec![walker], Order::face(f32::INFINITY, Turn::Left), "`face`"),
        (vec![walker], Order::brake(0.7), "needs 0.75"),
        (vec![walker], Order::chase(1.0), "lock-on"),
        (vec![walker, gone], Order::Stop, "agent 2 is not"),
        (vec![walker, flier], Order::Hold, "`min_speed`"),
    ] {
        let message = army.order(&ids, order).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert_eq!(army.state_hash(), hash);
    }
}

#[test]
fn an_order_reads_back_whole_and_each_member_knows_its_own_slot() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, [[0.0, 1.0], [0.0, -1.0]]);
    let formation =
        throng::Formation::new(throng::Shape::Line).facing(0.0).spacing(4.0).match_speed(true);
    let order = Order::move_in(formation, [9.0, 0.0]);
    let id = army.order(&ids, order.clone()).unwrap();
    while army.log.is_empty() {
        let agent = army.agent(ids[0]).unwrap();
        assert_eq!(Vec::from_iter(agent.orders()), [(id, order.clone())]);
        assert_eq!(agent.stops(), [[9.0, 2.0].into()]);
        army.step();
    }
}

#[test]
fn a_unit_that_is_sliding_backward_brakes_before_it_sets_off() {
    let mut army = Army::new();
    let kind = army.add_kind(soldier()).unwrap();
    let id = army
        .spawn(throng::Spawn::new(kind, [0.0, 0.0]).velocity([-3.0, 0.0]).heading(0.0))
        .unwrap();
    army.send(&[id], [5.0, 0.0]);
    army.run(0.5);
    assert!((army.at(id).x + 0.75).abs() < 1e-3, "{}", army.at(id));
    army.run(5.0);
    assert_eq!(army.at(id), [5.0, 0.0].into());
}
