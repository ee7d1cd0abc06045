//! Kinds that have turn limits, a reverse gear or a lowest speed, among walls and edges.

use throng::EventKind::*;
use throng::glam::{Vec2, vec2};
use throng::{AgentId, Boundary, Class, Kind, Map, Order, Scatter, Settings, Spawn};

use crate::army::{Army, soldier, walled};

fn car(reverse_speed: f32) -> Kind<2> {
    soldier().turn_radius(3.0).reverse_speed(reverse_speed)
}

fn plane() -> Kind<2> {
    soldier().class(Class::flier()).min_speed(6.0).max_speed(8.0).turn_radius(2.0)
}

fn arena(side: f32) -> Army {
    Army::with(Settings::new().dt(1.0 / 30.0).size([side; 2]).boundary(Boundary::Bounce))
}

/// Runs, and returns the furthest that the heading turned in a step.
fn sharpest_turn(
    army: &mut Army,
    id: AgentId,
    seconds: f32,
    mut look: impl FnMut(Vec2, Vec2),
) -> f32 {
    let (mut last, mut sharpest) = (army.agent(id).unwrap().direction(), 0_f32);
    army.watch(seconds, |army| {
        let agent = army.agent(id).unwrap();
        sharpest = sharpest
            .max(std::mem::replace(&mut last, agent.direction()).distance(agent.direction()));
        look(agent.position(), agent.velocity());
    });
    sharpest
}

#[test]
fn cars_that_are_placed_and_faced_at_random_all_arrive() {
    let walls = [
        [4, 21, 13, 22],
        [8, 16, 10, 28],
        [22, 13, 25, 16],
        [25, 19, 34, 20],
        [16, 32, 25, 33],
        [24, 26, 25, 35],
    ];
    for (reverse_speed, layers) in [(0.0, 0), (1.5, 0), (0.0, 1), (1.5, 1)] {
        let mut army = Army::on(walled([40, 40], &walls));
        let kind = army.add_kind(car(reverse_speed).layers(layers)).unwrap();
        let ids = army.scatter(Scatter::new(kind, 40).speed(1e-3)).unwrap();
        let goals = army.places();
        ids.iter().zip(goals.iter().rev()).for_each(|(&id, &goal)| army.send(&[id], goal));
        army.finish(90.0);
        assert_eq!(army.arrivals(), 40, "{reverse_speed} {layers}");
    }
}

#[test]
fn a_car_backs_up_to_a_near_goal_and_out_of_a_lane() {
    for (walls, goal) in
        [(vec![], [17.0, 10.5]), (vec![[8, 0, 29, 9], [8, 11, 29, 19]], [2.0, 3.0])]
    {
        let mut army = Army::on(walled([30, 20], &walls));
        let id = army.one(car(1.5), [21.0, 10.5]);
        army.send(&[id], goal);
        sharpest_turn(&mut army, id, 25.0, |place, velocity| {
            assert!(
                place.x < 9.0 || (velocity.x <= 0.0 && velocity.length() < 1.501),
                "{place} {velocity}"
            );
        });
        assert_eq!((army.heard(id), army.at(id)), (vec![Arrived], goal.into()));
    }
}

#[test]
fn a_car_turns_in_a_street_by_three_points_or_by_pivoting() {
    for reverse_speed in [1.5, 0.0] {
        let mut army = Army::on(Map::new(40, 5).unwrap());
        let id = army.one(car(reverse_speed), [30.0, 1.0]);
        army.send(&[id], [3.0, 2.5]);
        let (mut last, mut backed, mut pivoted) =
            (army.agent(id).unwrap().direction(), false, false);
        army.watch(25.0, |army| {
            let agent = army.agent(id).unwrap();
            let turn = std::mem::replace(&mut last, agent.direction()).distance(agent.direction());
            backed |= agent.velocity().dot(last) < 0.0;
            pivoted |= turn > 1.05 * agent.motion().length() / 90.0 + 1e-3;
            assert!(turn < 0.034);
        });
        assert_eq!(
            (army.heard(id), backed, pivoted),
            (vec![Arrived], reverse_speed > 0.0, reverse_speed == 0.0)
        );
    }
}

#[test]
fn a_slow_turner_gets_past_a_few_tiles() {
    let mut army =
        Army::on(walled([38, 38], &[[28, 11, 28, 11], [33, 12, 33, 12], [17, 13, 17, 13]]));
    let id = army.one(Kind::new().radius(0.4).max_speed(8.0).turn_rate(0.52), [35.5, 10.5]);
    army.send(&[id], [15.5, 15.5]);
    army.finish(20.0);
    assert_eq!(army.heard(id), [Arrived]);
}

#[test]
fn a_brake_that_meets_a_wall_does_not_creep() {
    let mut army = Army::on(Map::new(16, 16).unwrap());
    let id = army.one(soldier(), [8.0, 8.0]);
    army.send(&[id], [14.0, 8.3]);
    army.run(1.0);
    army.order(&[id], Order::brake(10.0)).unwrap();
    assert!(army.finish(20.0) < 7.0);
}

#[test]
fn a_plane_never_stops_circles_its_goal_and_turns_before_the_edge() {
    for (mut army, goal) in
        [(Army::on(Map::new(16, 16).unwrap()), vec2(8.0, 8.0)), (arena(40.0), vec2(39.0, 39.0))]
    {
        let kind = army.add_kind(plane()).unwrap();
        let id = army.spawn(Spawn::new(kind, [3.0, 3.0]).velocity([5.0, 5.0])).unwrap();
        for _ in 0..2 {
            army.send(&[id], goal);
            let sharpest = sharpest_turn(&mut army, id, 12.0, |place, velocity| {
                assert!(velocity.length() > 5.999 && place.min_element() > 0.5, "{place}");
            });
            assert!(sharpest < 0.134);
            army.watch(10.0, |army| {
                assert!(army.at(id).distance(goal) < 11.0 && army.at(id).max_element() < 39.5)
            });
        }
        assert_eq!(army.heard(id), [Arrived; 2]);
    }
}

#[test]
fn turn_limits_hold_at_an_edge_that_bounces() {
    for kind in [soldier().turn_rate(1.0), car(0.0), car(1.5)] {
        let mut army = arena(20.0);
        let kind = army.add_kind(kind).unwrap();
        let id = army.spawn(Spawn::new(kind, [19.4, 10.0]).velocity([3.0, 0.0])).unwrap();
        army.send(&[id], [5.0, 10.0]);
        assert!(sharpest_turn(&mut army, id, 20.0, |_, _| ()) < 0.034);
        assert_eq!(army.heard(id), [Arrived]);
    }
}
