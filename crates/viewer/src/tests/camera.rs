//! The camera shows the action, and moves as the pointer does.

use throng::glam::vec2;

use super::*;

fn shows_everybody<const D: usize>(user: &User<D>) -> bool
where
    Dim<D>: Dimension<D>,
{
    let camera = &user.viewer.session.camera;
    user.world().agents().all(|agent| camera.shows(solid(agent.position()), 0.0))
}

#[test]
fn the_first_view_holds_everybody() {
    for name in ["flock", "two-armies", "ring", "predator"] {
        assert!(shows_everybody(&User::<2>::built_in(name, 300)), "{name}");
    }
    for name in ["flock-3d", "starlings"] {
        assert!(shows_everybody(&User::<3>::built_in(name, 300)), "{name}");
    }
}

#[test]
fn zooming_and_panning_keep_the_point_under_the_pointer() {
    let mut user = User::<2>::of(SKIRMISH);
    let (point, scale) = (vec3(8.0, 25.0, 0.0), user.session().camera.scale);
    let before = user.pos(point);
    user.frame([Event::PointerMoved(before), Event::Zoom(3.0)]);
    assert_eq!(user.session().camera.scale, scale * 3.0);
    assert!(user.pos(point).distance(before) < 0.01);

    let after = before + egui::vec2(120.0, -30.0);
    user.drag_between(RIGHT, before, after);
    assert!(user.pos(point).distance(after) < 0.01);
    assert!(!shows_everybody(&user));
    user.key(Key::F);
    assert!(shows_everybody(&user));
}

#[test]
fn an_orbit_turns_the_near_side_with_the_pointer() {
    let mut user = User::<3>::built_in("starlings", 100);
    let camera = user.session().camera.clone();
    let (near, middle) = (camera.centre - camera.turn.row(2), user.pos(camera.centre));
    user.drag_between(LEFT, middle, middle + egui::vec2(100.0, 40.0));
    assert_eq!(user.pos(camera.centre), middle);
    assert!(user.pos(near).x > middle.x && user.pos(near).y > middle.y);

    let (camera, at) = (&user.session().camera, vec2(300.0, 600.0));
    let ground = camera.ground_at(at);
    assert!((ground.z - camera.centre.z).abs() < 1e-3);
    assert!(camera.project(ground).unwrap().distance(at) < 0.1);
    assert_eq!(camera.project(camera.centre - camera.turn.row(2) * 1e5), None);
}

#[test]
fn it_tracks_the_selection() {
    let mut user = User::<2>::of(SKIRMISH);
    user.click(LEFT, [5.0, 12.0]);
    user.click(RIGHT, [20.0, 3.0]);
    user.key(Key::T);
    user.steps(200);
    user.frame([]);
    assert_near(user.session().camera.centre, [20.0, 3.0], 0.01);
}
