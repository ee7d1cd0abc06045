//! Slots, and marching in formation.

use throng::EventKind::*;
use throng::glam::{Vec2, vec2};
use throng::{Formation, LockOn, Order, Scale, Shape};

use crate::army::{Army, block, overlap, soldier, walled};

fn marching(goal: [f32; 2]) -> Order<2> {
    Order::move_in(Formation::new(Shape::Box).march(true), goal)
}

fn size(places: &[Vec2]) -> Vec2 {
    let corner = |pick: fn(Vec2, Vec2) -> Vec2| places.iter().copied().reduce(pick).unwrap();
    corner(Vec2::max) - corner(Vec2::min)
}

/// The most that the distance between any two has changed.
fn distortion(before: &[Vec2], now: &[Vec2]) -> f32 {
    let pairs = (0..now.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs
        .map(|(a, b)| (before[a].distance(before[b]) - now[a].distance(now[b])).abs())
        .fold(0.0, f32::max)
}

#[test]
fn a_box_holds_its_shape_over_open_ground_whichever_way_it_goes() {
    for goal in [[50.0, 0.0], [45.0, 25.0], [20.0, 40.0], [-35.0, 8.0]] {
        let mut army = Army::new();
        let ids = army.add(soldier(), 0, block(7, 7, 1.2, [0.0, 0.0]));
        army.order(&ids, Order::move_in(Formation::new(Shape::Box), [10.0, 0.0])).unwrap();
        army.finish(10.0);
        let (formed, mut worst) = (army.places(), 0_f32);
        army.order(&ids, marching(goal)).unwrap();
        army.watch(22.0, |army| worst = worst.max(distortion(&formed, &army.places())));
        assert!(worst < 0.25 && army.count(Arrived) == 98, "{worst} to {goal:?}");
    }
}

#[test]
fn a_march_narrows_for_a_gap_forms_again_and_wheels_round_a_wall() {
    let mut army =
        Army::on(walled([100, 70], &[[30, 0, 31, 18], [30, 21, 31, 69], [60, 0, 61, 39]]));
    let ids = army.add(soldier(), 0, block(7, 7, 1.5, [10.0, 20.0]));
    let (formed, mut shapes, mut worst) = (army.places(), Vec::new(), 0_f32);
    army.order(&ids, marching([80.0, 15.0])).unwrap();
    army.watch(85.0, |army| {
        let distortion = distortion(&formed, &army.places());
        shapes.extend((!(0.3..2.0).contains(&distortion)).then_some(distortion < 1.0));
        worst = worst.max(overlap(army));
    });
    shapes.dedup();
    assert_eq!(shapes, [true, false, true, false, true]);
    assert!(army.count(Arrived) == 49 && worst < 0.1, "{worst}");
}

#[test]
fn a_march_waits_for_a_straggler_but_not_for_ever() {
    let mut army = Army::new();
    let ids = army.add(soldier(), 0, block(3, 3, 1.5, [0.0, 0.0]));
    army.order(&ids, marching([60.0, 0.0])).unwrap();
    army.run(2.0);
    army.set_scale(ids[0], Scale::new().speed(0.0)).unwrap();
    army.run(8.0);
    assert!(size(&army.places()).x < 11.0, "{}", size(&army.places()));
    army.run(35.0);
    assert_eq!(army.count(Arrived), 8);
    army.set_scale(ids[0], Scale::new()).unwrap();
    army.finish(25.0);
    assert_eq!(army.count(Arrived), 9);
}

#[test]
fn one_giant_does_not_widen_a_box() {
    let mut army = Army::new();
    let mut ids = army.add(soldier().radius(0.375), 0, block(10, 6, 0.9, [0.0, 0.0]));
    ids.push(army.one(soldier().radius(1.5).mass(20.0), [-8.0, 0.0]));
    army.order(&ids, Order::move_in(Formation::new(Shape::Box), [30.0, 0.0])).unwrap();
    army.finish(20.0);
    assert!(
        size(&army.places()).max_element() < 10.0
            && army.count(Arrived) == 61
            && overlap(&army) == 0.0
    );
}

#[test]
fn slots_stay_on_the_side_of_a_wall_that_was_clicked() {
    for shape in [Shape::Box, Shape::Line, Shape::Wedge, Shape::Column, Shape::Keep] {
        let mut army = Army::on(walled([40, 30], &[[20, 0, 20, 27]]));
        let ids = army.add(soldier(), 0, block(6, 5, 1.3, [6.0, 6.0]));
        army.order(&ids, Order::move_in(Formation::new(shape), [18.5, 12.0])).unwrap();
        army.finish(30.0);
        assert!(
            army.arrivals() == 30 && army.places().iter().all(|place| place.x < 20.0),
            "{shape}"
        );
        assert!(overlap(&army) < 0.05, "{shape}");
    }
}

#[test]
fn a_second_click_on_the_same_place_moves_nobody() {
    for (&shape, march) in Shape::ALL.iter().zip([false, true].into_iter().cycle()) {
        let mut army = Army::on(walled([40, 40], &[[27, 10, 27, 30]]));
        let ids = army.add(soldier(), 0, block(5, 4, 1.3, [8.0, 8.0]));
        let order = Order::move_in(Formation::new(shape).march(march), [25.0, 22.0]);
        army.order(&ids, order.clone()).unwrap();
        army.run(40.0);
        let places = army.places();
        army.order(&ids, order).unwrap();
        army.finish(2.0);
        assert_eq!((army.places(), army.arrivals()), (places, 40), "{shape}");
    }
}

#[test]
fn a_wedge_a_column_and_given_slots_have_their_shapes_with_short_ranges_in_front() {
    let slots = |order: Order<2>| {
        let mut army = Army::new();
        let armed = |range| soldier().lock(LockOn::new(20.0, 1.0).attack_range(range));
        let mut ids = army.add(armed(0.2), 0, [[-3.0, 0.0]]);
        ids.extend(army.add(armed(6.0), 0, [[0.0, 1.0], [0.0, -1.0]]));
        army.order(&ids, order).unwrap();
        army.run(15.0);
        Vec::from_iter(
            army.places()
                .into_iter()
                .map(|place| ((place - vec2(20.0, 0.0)) * 100.0).round() / 100.0),
        )
    };
    let order = |shape| Order::move_in(Formation::new(shape).facing(0.0), [20.0, 0.0]);
    assert_eq!(slots(order(Shape::Wedge)), [vec2(1.0, 0.0), vec2(-0.5, 0.75), vec2(-0.5, -0.75)]);
    assert_eq!(size(&slots(order(Shape::Column))), vec2(1.5, 1.5));
    let given = [vec2(0.0, -4.0), vec2(3.0, 0.0), vec2(0.0, 4.0)];
    assert_eq!(slots(order(Shape::Gather).slots(given)), [given[1], given[2], given[0]]);

    let mut army = Army::new();
    let ids = army.add(soldier(), 0, block(2, 2, 2.0, [0.0, 0.0]));
    assert!(army.order(&ids, order(Shape::Box).slots(given)).is_err());
}
