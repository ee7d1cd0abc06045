//! Orders go in and events come out, as messages with entities.

use throng::formats::Scenario;
use throng::glam::vec3;
use throng::{Axes, EventKind, Execution, Formation, Obstacle, Order, Shape};
use throng_bevy::{Crowd, CrowdEvent, GiveOrder, OrderGiven, Refusal};

use crate::support::Game;

#[test]
fn a_group_forms_up_and_then_takes_its_queued_order() {
    let mut game = Game::<2>::of_tanks();
    let squad = [0, 3, 6].map(|x| game.spawn(x, 0));
    let [near, far] = [-8.0, -16.0].map(|z| game.crowd().to_engine(vec3(3.0, 0.0, z)));
    let line = Formation::new(Shape::Line).spacing(2.0);
    game.world().write_message(GiveOrder::new(squad, Order::move_in(line, near)));
    game.world().write_message(GiveOrder::queue(squad, Order::move_in(line, far)));
    let events = game.run::<CrowdEvent>(100);
    for (entity, x) in squad.into_iter().zip([1.0, 3.0, 5.0]) {
        let own = events.iter().filter(|event| event.entity == entity);
        let own: Vec<_> = own.map(|event| (event.kind, event.order.unwrap().number())).collect();
        assert_eq!(own, [(EventKind::Arrived, 0), (EventKind::Arrived, 1)]);
        assert!(game.transform(entity).translation.abs_diff_eq(vec3(x, 0.0, -16.0), 1e-3));
    }
}

#[test]
fn a_group_walks_round_a_fence_to_a_building() {
    let mut game = Game::<2>::of_tanks();
    let squad = [0, 3].map(|x| game.spawn(x, 0));
    let walls = [Obstacle::fence([[-2.0, 3.0], [5.0, 3.0]]), Obstacle::ball([1.0, 9.0], 2.0)];
    let tower = game.crowd().add_obstacles(walls).unwrap()[1];
    game.world().write_message(GiveOrder::<2>::new(squad, Order::approach(tower, 0.2)));
    let events = game.run::<CrowdEvent>(100);
    assert_eq!(Vec::from_iter(events.iter().map(|event| event.kind)), [EventKind::Arrived; 2]);
    let middle = game.crowd().to_host([1.0, 9.0]);
    assert!(squad.iter().all(|&entity| game.transform(entity).translation.distance(middle) < 3.0));
}

#[test]
fn events_name_an_entity_that_has_just_been_despawned() {
    let mut game = Game::<3>::of_tanks();
    let (hunter, prey) = (game.spawn(0, 0), game.spawn(9, 1));
    let agent = game.crowd().agent_of(hunter).unwrap();
    game.crowd().set_auto_lock(&[agent], true).unwrap();
    game.world().write_message(GiveOrder::<3>::new([prey], Order::Hold));
    let mut events = game.run::<CrowdEvent>(1);
    game.world().despawn(prey);
    events.extend(game.run::<CrowdEvent>(1));
    let events: Vec<_> = events.iter().map(|it| (it.entity, it.kind, it.other)).collect();
    let expected = [
        (hunter, EventKind::Locked, Some(prey)),
        (hunter, EventKind::Lost, Some(prey)),
        (prey, EventKind::Cancelled, None),
    ];
    assert_eq!(events, expected);
}

#[test]
fn a_group_goes_without_its_dead_and_a_bad_order_is_refused() {
    let mut game = Game::<2>::of_tanks();
    let [dead, alive] = [0, 3].map(|x| game.spawn(x, 0));
    game.world().write_message(GiveOrder::new([dead, alive], Order::move_to([9.0, 0.0])));
    game.world().write_message(GiveOrder::<2>::new([alive], Order::brake(-1.0)));
    game.world().despawn(dead);
    game.frame(1.0);
    let refusals = game.refusals();
    assert_eq!(refusals[0], (vec![dead], Refusal::NotMember));
    assert!(refusals[1].0 == [alive] && refusals[1].1.to_string().starts_with("`brake` is -1"));
    assert_eq!(game.run::<CrowdEvent>(60)[0].kind, EventKind::Arrived);
}

#[test]
fn a_refused_order_of_a_scenario_costs_no_step() {
    let text = "[kind.a]\n[[spawn]]\nkind = 'a'\nat = [[0, 0]]\n[[order]]\nchase = 1";
    let run = Scenario::parse("mine", text).unwrap().start::<2>(Execution::new()).unwrap();
    let mut game = Game::new(Crowd::from_run(run, Axes::ZUp));
    game.frame(1.0);
    assert!(matches!(game.refusals()[..], [(_, Refusal::Scenario(_))]));
    assert_eq!(game.crowd().steps(), 1);
}

#[test]
fn the_game_learns_the_id_that_its_orders_events_carry() {
    let mut game = Game::<2>::of_tanks();
    let [near, far] = [0, 9].map(|x| game.spawn(x, 0));
    game.world().write_message(GiveOrder::<2>::new([far], Order::move_to([20.0, 0.0])).tag(7));
    game.world().write_message(GiveOrder::<2>::new([near], Order::move_to([1.0, 0.0])).tag(8));
    game.frame(1.0);
    let given = game.take::<OrderGiven>();
    let told = given.iter().rev().map(|it| (it.tag, it.entities[0], Some(it.order)));
    let ended = [8, 7].into_iter().zip(game.run::<CrowdEvent>(80));
    let ended = ended.map(|(tag, event)| (tag, event.entity, event.order));
    assert_eq!((given.len(), Vec::from_iter(told)), (2, Vec::from_iter(ended)));
}
