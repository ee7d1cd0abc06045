//! The crowd, the inspector and the overlays show what is so.

use throng::formats::Colouring;

use super::*;
use crate::space::Bounds;
use crate::view::{Crowd, Figure, Inspection, Routes, colours};

fn inspect(user: &User<2>) -> Inspection {
    let session = &user.viewer.session;
    Inspection::of(session.sight(), session.selection.ids()[0], &mut Routes::default()).unwrap()
}

fn behind_a_wall() -> User<2> {
    let mut user = User::<2>::of(SKIRMISH);
    user.key(Key::B);
    user.drag(LEFT, [15.5, 0.5], [15.5, 24.5]);
    user.key(Key::Escape);
    user
}

#[test]
fn an_inspected_boid_shows_its_flockmates_and_offsets() {
    let mut user = User::<2>::of(
        "world = { size = [40, 40], boundary = 'wrap' }
        kind.bird.boids = { range = 4, cohesion = 0.5, view = 270 }
        spawn = [{ at = [[1, 20], [1, 23], [39, 22.5], [38, 20], [9, 20]] }]",
    );
    user.click(LEFT, [1.0, 20.0]);
    let seen = inspect(&user);
    let mates: Vec<u64> = seen.neighbours.iter().map(|other| other.id.number()).collect();
    assert_eq!(mates, [1, 2], "3 is behind it, and 4 is too far");

    let (here, has) =
        (user.position(0), |figure| seen.marks.iter().any(|mark| mark.figure == figure));
    assert!(
        has(Figure::Line(here, vec3(-1.0, 22.5, 0.0))),
        "a line crosses the seam the short way"
    );
    let (_, cohesion) = seen.offsets.iter().find(|(rule, _)| rule == "cohesion").unwrap();
    assert_near(*cohesion, [-0.5, 1.375], 1e-3);
    assert!(has(Figure::Arrow(here, here + *cohesion)));
}

#[test]
fn an_inspected_unit_shows_its_orders_route_and_cone() {
    let mut user = behind_a_wall();
    user.click(LEFT, [8.0, 15.0]);
    user.click(RIGHT, [22.0, 15.0]);
    user.with(Modifiers::SHIFT).click(RIGHT, [22.0, 4.0]);
    let seen = inspect(&user);
    assert_eq!(seen.orders, ["move to 22.0, 15.0", "move to 22.0, 4.0"]);

    let ends = |colour: egui::Color32| -> Vec<Vec3> {
        let lines = seen.marks.iter().filter(|mark| mark.colour == colour.gamma_multiply(0.8));
        lines
            .filter_map(|mark| if let Figure::Line(_, to) = mark.figure { Some(to) } else { None })
            .collect()
    };
    let route = ends(colours::ROUTE);
    assert!(route[0].y > 25.0, "it goes round the wall: {route:?}");
    assert_near(route[route.len() - 1], [22.0, 4.0], 0.01);
    assert_near(ends(colours::HOSTILE).pop().unwrap(), [8.0 + 15.0, 15.0 + 25.98], 0.01);
}

#[test]
fn a_flow_field_leads_round_a_wall() {
    let mut user = behind_a_wall();
    user.drag(LEFT, [3.0, 10.0], [10.0, 17.0]);
    user.click(RIGHT, [22.0, 15.0]);
    user.steps(20);
    let arrows = user.session().sight().flow_fields(Vec3::ZERO).into_iter().filter_map(|mark| {
        match mark.figure {
            Figure::Arrow(from, to) if from.x < 14.0 && from.y < 20.0 => Some(to - from),
            _ => None,
        }
    });
    let arrows: Vec<Vec3> = arrows.collect();
    // The way round is over the top, though the goal is below many of them.
    let sum: Vec3 = arrows.iter().sum();
    assert!(sum.y > sum.x && arrows.iter().all(|arrow| arrow.y >= 0.0), "{arrows:?}");
}

#[test]
fn the_crowd_costs_of_one_group_are_drawn() {
    let mut user = User::<2>::built_in("army", 1000);
    let mut marks = Vec::new();
    while marks.is_empty() && user.world().steps() < 300 {
        user.steps(15);
        marks = user.session().sight().crowd_costs(Vec3::ZERO);
    }
    let goal_at = |point: Vec3| {
        let mut costs = user.world().crowd_costs();
        costs
            .find(|square| square.cost > 0.1 && square.centre.distance(point.truncate()) < 1e-2)
            .map(|square| square.goal)
    };
    let goals = Vec::from_iter(marks.iter().take(20).map(|mark| match mark.figure {
        Figure::Block(block) => goal_at(block.centre()),
        _ => None,
    }));
    assert!(!goals.is_empty() && goals.iter().all(Option::is_some), "{goals:?}");
}

#[test]
fn the_tiles_hold_every_agent_and_are_compact() {
    let mut user = User::<2>::built_in("flock", 2000);
    user.steps(10);
    let size = solid(user.world().settings().size.unwrap());
    let marks = user.session().sight().tiles(Vec3::ZERO).into_iter();
    let tiles: Vec<Bounds> = marks
        .filter_map(|mark| if let Figure::Frame(tile) = mark.figure { Some(tile) } else { None })
        .collect();
    assert!(tiles.iter().all(|tile| tile.size().max_element() < 0.5 * size.x));
    for agent in user.world().agents() {
        let sight = user.viewer.session.sight();
        let holds =
            |tile: &Bounds| tile.distance(sight.beside(tile.centre(), sight.place(agent))) < 1e-3;
        assert!(tiles.iter().any(holds));
    }
}

#[test]
fn contacts_join_the_bodies_that_touch() {
    let mut user = User::<2>::of(
        "kind = { small = { radius = 0.5 }, large = { radius = 3 }, ghost = { radius = 1, layers = 2 } }
        spawn = [
            { kind = 'small', at = [[3.5, 0], [5, 0]] },
            { kind = 'large', at = [[0, 0]] },
            { kind = 'ghost', at = [[5, 1]] },
        ]",
    );
    let lines: Vec<Figure> =
        user.session().sight().contacts(Vec3::ZERO).iter().map(|mark| mark.figure).collect();
    assert_eq!(lines, [Figure::Line(Vec3::ZERO, vec3(3.5, 0.0, 0.0))]);
}

#[test]
fn the_crowd_has_team_colours_and_flags_the_selected_and_the_sleepers() {
    let mut user = User::<2>::of(SKIRMISH);
    user.click(LEFT, [8.0, 15.0]);
    user.click(RIGHT, [38.0, 28.0]);
    user.steps(90);
    let mut crowd = Crowd::default();
    crowd.fill(user.world(), 1.0, Colouring::Auto);
    crowd.flag_selected(user.world(), &[user.id(3)]);
    crowd.flag_sleepers(user.world());
    assert_eq!(crowd.looks[3], [86, 180, 233, 2]);
    assert_eq!(crowd.looks[6], [255, 128, 64, 4]);
    assert_eq!(Vec3::from(crowd.instances[3].position), user.position(3));
}

#[test]
fn the_chart_holds_the_passes_that_ran() {
    let mut user = User::<2>::built_in("flock", 500);
    user.steps(130);
    let timings = &user.session().timings;
    let names: Vec<&str> =
        timings.means().iter().map(|&(place, _)| throng::Pass::ALL[place].name()).collect();
    assert_eq!(timings.steps().len(), 120);
    assert!(names.contains(&"separation") && !names.contains(&"routes"), "{names:?}");
}
