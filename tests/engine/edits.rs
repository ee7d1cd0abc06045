//! Teleports, scales, changes of kind, transports and knock-backs.

use throng::EventKind::{Arrived, Cancelled};
use throng::glam::vec2;
use throng::{Error, Kind, Scale, Spawn};

use crate::army::{Army, soldier};
use crate::support::{assert_near, bird};

#[test]
fn a_teleport_keeps_the_order_and_is_not_drawn_in_between() {
    let mut army = Army::new();
    let id = army.one(soldier(), [0.0, 0.0]);
    army.send(&[id], [100.0, 0.0]);
    army.run(1.0);
    army.teleport(id, [100.0, 3.0]).unwrap();
    assert_eq!(army.agent(id).unwrap().blended_position(0.5), vec2(100.0, 3.0));
    assert_eq!(army.query().nearest([100.0, 4.0]).unwrap().unwrap().distance, 1.0);
    army.finish(2.0);
    army.teleport(id, [7.0, 7.0]).unwrap();
    army.run(3.0);
    assert_eq!((army.at(id), army.heard(id)), (vec2(7.0, 7.0), vec![Arrived]));
}

#[test]
fn a_scale_slows_one_agent_and_a_stun_only_pauses_it() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, [[0.0, 0.0], [0.0, 9.0]]);
    let kind = army.add_kind(bird()).unwrap();
    let flier = army.spawn(Spawn::new(kind, [0.0, 99.0]).velocity([8.0, 0.0])).unwrap();
    ids.iter().for_each(|&id| {
        let y = army.at(id).y;
        army.send(&[id], [30.0, y])
    });
    [ids[0], flier]
        .into_iter()
        .for_each(|id| army.set_scale(id, Scale::new().speed(0.25)).unwrap());
    army.run(2.0);
    assert_near(
        [ids[0], ids[1], flier].map(|id| army.agent(id).unwrap().speed()),
        [0.75, 3.0, 1.66],
        0.02,
    );
    army.set_scale(ids[0], Scale::new().speed(0.0)).unwrap();
    army.run(20.0);
    assert_eq!(army.heard(ids[0]), []);
    army.set_scale(ids[0], Scale::new()).unwrap();
    army.finish(11.0);
    assert_eq!(army.heard(ids[0]), [Arrived]);
}

#[test]
fn a_change_of_kind_takes_effect_under_the_same_order() {
    let mut army = Army::new();
    let id = army.one(Kind::new().max_speed(1.0), [0.0, 0.0]);
    let fast = army.add_kind(soldier()).unwrap();
    army.send(&[id], [30.0, 0.0]);
    army.set_kind(id, fast).unwrap();
    assert!(army.finish(11.0) > 10.0);
    assert_eq!((army.agent(id).unwrap().radius(), army.heard(id)), (0.5, vec![Arrived]));
}

#[test]
fn a_stowed_agent_comes_back_with_its_id_through_any_churn() {
    let mut army = Army::new();
    let others = army.add(soldier(), 0, (0..50).map(|n| [n as f32, 5.0]));
    let id = army.add(soldier(), 3, [[0.0, 0.0]])[0];
    army.set_tag(id, 77).unwrap();
    army.send(&[id], [9.0, 0.0]);
    army.stow(id).unwrap();
    army.despawn_many(&others).unwrap();
    army.step();
    assert!(army.is_empty() && matches!(army.agent(id), Err(Error::Stowed { .. })));
    army.unstow(id, [4.0, 4.0]).unwrap();
    assert!(army.unstow(id, [4.0, 4.0]).is_err());
    army.run(1.0);
    let agent = army.agent(id).unwrap();
    assert_eq!((agent.position(), agent.tag(), agent.team()), (vec2(4.0, 4.0), 77, 3));
    assert_eq!(army.heard(id), [Cancelled]);
    army.stow(id).unwrap();
    army.despawn(id).unwrap();
    assert!(matches!(army.unstow(id, [0.0, 0.0]), Err(Error::StaleId { .. })));
}

#[test]
fn a_knock_back_dies_away_and_does_not_turn_the_unit() {
    let mut army = Army::new();
    let id = army.one(soldier().mass(2.0), [0.0, 0.0]);
    army.run(1.0);
    army.knock(id, [0.0, 16.0]).unwrap();
    army.run(3.0);
    let agent = army.agent(id).unwrap();
    assert_near(agent.position(), [0.0, 2.0], 1e-4);
    assert!(agent.is_asleep() && agent.heading() == 0.0);
}
