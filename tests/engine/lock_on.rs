//! Locks go to the right target, hold through wobbles, and are lost once.

use throng::EventKind::{Cancelled, InRange, Locked, Lost, OutOfRange};
use throng::glam::{Vec2, vec2};
use throng::{
    AgentId, Camera, Cycle, Kind, Latch, LockOn, Order, Priority, Scatter, Settings, Spawn,
};

use crate::army::{Army, soldier};
use crate::support::{assert_near, assert_same_bits, steps, world, wrapped};

fn sighted<const D: usize>() -> Kind<D> {
    Kind::new().lock(LockOn::new(20.0, 45_f32.to_radians()))
}

/// A point at a bearing from a viewer at the origin that has heading 179.
fn at(bearing: f32, distance: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf((179.0 + bearing).to_radians());
    vec2(cos, sin) * distance
}

fn range(kind: Kind<2>, targets: &[(f32, f32)]) -> (Army, AgentId, Vec<AgentId>) {
    let mut army = Army::new();
    let kind = army.add_kind(kind).unwrap();
    let viewer = army.spawn(Spawn::new(kind, [0.0, 0.0]).heading(179_f32.to_radians())).unwrap();
    let targets =
        army.add(Kind::new(), 1, targets.iter().map(|&(bearing, distance)| at(bearing, distance)));
    (army, viewer, targets)
}

const FIVE: [(f32, f32); 5] = [(-30.0, 4.0), (0.0, 5.0), (0.0, 15.0), (20.0, 10.0), (170.0, 2.0)];

#[test]
fn the_near_one_ahead_is_locked_and_cycling_reaches_each_in_view_once() {
    let (mut army, viewer, targets) = range(sighted(), &FIVE);
    assert_eq!(army.lock(viewer), Ok(Some(targets[1])));
    let in_view: Vec<_> =
        army.candidates(viewer).unwrap().iter().map(|candidate| candidate.id).collect();
    assert_eq!((in_view.len(), in_view[0], in_view[3]), (4, targets[3], targets[0]));
    let mut cycle = |way| [(); 4].map(|()| army.cycle_lock(viewer, way).unwrap().unwrap());
    cycle(Cycle::Left);
    assert_eq!(cycle(Cycle::Right), [1, 2, 3, 3].map(|place| in_view[place]));
    assert_eq!(cycle(Cycle::Left), [2, 1, 0, 0].map(|place| in_view[place]));
}

#[test]
fn cycling_follows_where_the_targets_are_now() {
    let (mut army, viewer, targets) = range(sighted(), &[(0.0, 5.0), (20.0, 5.0)]);
    army.lock(viewer).unwrap();
    army.teleport(targets[1], at(-20.0, 5.0)).unwrap();
    assert_eq!(army.cycle_lock(viewer, Cycle::Left), Ok(Some(targets[0])));
    assert_eq!(army.cycle_lock(viewer, Cycle::Right), Ok(Some(targets[1])));
}

#[test]
fn height_does_not_change_a_bearing() {
    let mut world = world(Settings::<3>::new());
    let kind = world.add_kind(sighted()).unwrap();
    let viewer = world.spawn(Spawn::new(kind, [0.0; 3])).unwrap();
    let above = world.spawn(Spawn::new(kind, [2.0, 0.0, 15.0]).team(1)).unwrap();
    world.spawn(Spawn::new(kind, [5.0, 1.0, 0.0]).team(1)).unwrap();
    assert_eq!(world.lock(viewer), Ok(Some(above)));
    assert_eq!(world.candidates(viewer).unwrap()[1].bearing, 0.0);
}

#[test]
fn a_dead_target_is_lost_once_and_the_lock_does_not_pass_on() {
    let (mut army, viewer, targets) = range(sighted(), &[(0.0, 5.0)]);
    army.lock(viewer).unwrap();
    army.despawn(targets[0]).unwrap();
    army.add(Kind::new(), 1, [at(0.0, 5.0)]);
    army.run(2.0);
    assert_eq!((army.heard(viewer), army.log[1].other), (vec![Locked, Lost], Some(targets[0])));
    assert_eq!(army.agent(viewer).unwrap().target(), None);
}

#[test]
fn a_lock_survives_a_wobble_and_not_a_departure() {
    let (mut army, viewer, targets) = range(sighted(), &[(44.0, 10.0)]);
    army.lock(viewer).unwrap();
    for (bearing, seconds) in [(50.0, 3.0), (44.0, 0.1), (120.0, 0.3), (40.0, 0.1), (120.0, 0.3)] {
        army.teleport(targets[0], at(bearing, 10.0)).unwrap();
        army.run(seconds);
    }
    assert_eq!(army.heard(viewer), [Locked]);
    army.run(1.0);
    assert_eq!(army.heard(viewer), [Locked, Lost]);
}

#[test]
fn a_held_stick_cycles_once() {
    let mut latch = Latch::default();
    assert_eq!((0..30).filter_map(|_| latch.update(1.0)).collect::<Vec<_>>(), [Cycle::Right]);
}

#[test]
fn the_host_decides_who_counts_and_what_is_best() {
    let (mut army, viewer, targets) = range(sighted(), &FIVE);
    assert_eq!(army.lock_by(viewer, |candidate, _| candidate.distance), Ok(Some(targets[2])));
    assert_eq!(army.toggle_lock(viewer), Ok(None));
    army.set_targetable(targets[1], false).unwrap();
    assert_eq!(army.toggle_lock(viewer), Ok(Some(targets[2])));
    army.set_camera(viewer, Some(Camera::new(at(0.0, 3.0), -at(0.0, 1.0)))).unwrap();
    assert_eq!(army.lock(viewer), Ok(Some(targets[4])));
    army.set_allied(1, 0, true);
    assert!(
        army.candidates(viewer).unwrap().is_empty() && army.lock_on(viewer, targets[0]).is_err()
    );

    let (mut army, viewer, targets) =
        range(Kind::new().lock(LockOn::new(20.0, 1.0).priority(Priority::Nearest)), &FIVE);
    assert_eq!(army.lock(viewer), Ok(Some(targets[0])));
}

#[test]
fn a_chase_closes_to_its_range_keeps_pace_and_ends_with_the_target() {
    let mut army = Army::new();
    let hunter = army.one(soldier().lock(LockOn::new(20.0, 0.8)), [0.0, 0.0]);
    let prey = army.add(soldier().radius(1.0), 1, [[-40.0, 0.0]])[0];
    army.order(&[hunter], Order::chase(2.0)).unwrap();
    army.lock_on(hunter, prey).unwrap();
    army.run(15.0);
    assert_near(army.at(hunter), [-36.5, 0.0], 0.01);
    army.drive(prey, [-2.0, 0.0]).unwrap();
    army.run(5.0);
    army.watch(2.0, |army| {
        assert!(
            (3.3..3.52).contains(&army.at(hunter).distance(army.at(prey))),
            "{}",
            army.at(hunter) - army.at(prey)
        )
    });
    army.despawn(prey).unwrap();
    army.run(1.0);
    assert_eq!(army.heard(hunter), [Locked, InRange, Lost, OutOfRange, Cancelled]);
}

#[test]
fn whole_armies_acquire_what_each_unit_would_have_chosen() {
    let muster = |world: &mut throng::World3| {
        let kinds =
            [sighted(), Kind::new().lock(LockOn::new(9.0, 3.0).priority(Priority::Nearest))];
        let kinds = kinds.map(|kind| world.add_kind(kind).unwrap());
        let ids = [0, 1, 2, 3]
            .map(|team| {
                world
                    .scatter(Scatter::new(kinds[team % 2], 800).team(team as u16).speed(1e-7))
                    .unwrap()
            })
            .concat();
        world.set_allied(0, 3, true);
        ids.iter().step_by(7).for_each(|&id| world.set_targetable(id, false).unwrap());
        ids.iter()
            .step_by(50)
            .for_each(|&id| world.set_camera(id, Some(Camera::new([9.0; 3], [1.0; 3]))).unwrap());
        ids
    };
    let mut by_hand = world(wrapped(90.0));
    let chosen: Vec<_> =
        muster(&mut by_hand).into_iter().map(|id| by_hand.lock(id).unwrap()).collect();
    assert!(chosen.iter().flatten().count() > 3000);
    assert_same_bits(&wrapped(90.0), |world| {
        let ids = muster(world);
        world.set_auto_lock(&ids, true).unwrap();
        steps(world, 16);
        assert!(world.agents().map(|agent| agent.target()).eq(chosen.iter().copied()));
    });
}
