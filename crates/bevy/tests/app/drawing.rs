//! Transforms follow the agents, between steps and in the scene's axes.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};
use throng::glam::{Quat, Vec3, vec3};
use throng::motion::Turn;
use throng::{Axes, Kind, Order};
use throng_bevy::{Crowd, CrowdEvent, GiveOrder, Join};

use crate::support::{Game, tanks};

#[test]
fn a_position_is_blended_and_keeps_its_height_and_scale_in_2d() {
    for (axes, start) in [(Axes::YUpRightHanded, Vec3::Y * 7.0), (Axes::ZUp, Vec3::Z * 7.0)] {
        let mut game = Game::<2>::new(Crowd::new(tanks(), axes));
        let velocity = game.crowd().to_host([0.0, 2.0]);
        let join = Join::new(game.crowd().add_kind(Kind::new()).unwrap()).velocity(velocity);
        let transform = Transform::from_translation(start).with_scale(Vec3::splat(3.0));
        let entity = game.world().spawn((join, transform)).id();
        game.frame(1.25);
        let drawn = game.transform(entity);
        assert_eq!(game.crowd().steps(), 1);
        assert_eq!(drawn.translation, start + velocity * 0.125 * 0.25);
        assert_eq!(drawn.scale, transform.scale);
    }
}

#[test]
fn a_flier_climbs_and_faces_its_way() {
    let (mut game, velocity) = (Game::<3>::of_tanks(), vec3(1.0, 2.0, -2.0));
    let join = Join::new(game.crowd().add_kind(Kind::new()).unwrap()).velocity(velocity);
    let entity = game.world().spawn((join, Transform::IDENTITY)).id();
    game.run::<CrowdEvent>(9);
    let drawn = game.transform(entity);
    assert!(drawn.translation.abs_diff_eq(velocity, 1e-5));
    assert!(drawn.forward().abs_diff_eq(velocity / 3.0, 1e-5));
}

#[test]
fn a_left_turn_is_blended_and_goes_left() {
    let mut game = Game::<2>::of_tanks();
    let entity = game.spawn(0, 0);
    let start = game.transform(entity);
    game.world().write_message(GiveOrder::<2>::new([entity], Order::face(3.0, Turn::Left)));
    game.frame(1.5);
    // A step turns it by 0.25, and half of that shows.
    let forward = game.transform(entity).forward();
    assert!((forward.angle_between(*start.forward()) - 0.125).abs() < 1e-3);
    assert!(forward.dot(*start.left()) > 0.0);
}

#[test]
fn an_agent_starts_as_its_entity_faces_and_at_rest_changes_nothing() {
    for &axes in Axes::ALL {
        let mut game = Game::<2>::new(Crowd::new(tanks(), axes));
        let rotation = Quat::from_axis_angle(axes.to_host([0.0, 0.0, 1.0]).into(), 0.7);
        let join = Join::new(game.tank());
        let entity = game.world().spawn((join, Transform::from_rotation(rotation))).id();
        game.frame(1.5);
        assert!(game.transform(entity).rotation.dot(rotation).abs() > 0.99999, "{axes}");

        let changed =
            |world: &World| world.entity(entity).get_ref::<Transform>().unwrap().last_changed();
        let before = changed(game.world());
        game.frame(1.2);
        assert_eq!(changed(game.world()), before);
    }
}

#[test]
fn a_member_stands_on_its_agent_whatever_its_parents_do() {
    let mut game = Game::<2>::of_tanks();
    let join = Join::new(game.tank());
    let turned = Transform::from_xyz(10.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let ship = game.world().spawn(turned.with_scale(Vec3::splat(2.0))).id();
    let tank = game.world().spawn((join, Transform::from_xyz(0.0, 0.5, -3.0), ChildOf(ship))).id();
    let rider = game.world().spawn((join, Transform::from_xyz(0.0, 0.0, -2.0), ChildOf(tank))).id();
    game.0.add_plugins(TransformPlugin).add_systems(
        Update,
        move |mut all: Query<&mut Transform>| {
            let mut ship = all.get_mut(ship).unwrap();
            ship.translation.x += 1.0;
            ship.rotate_y(0.3);
        },
    );
    let ahead = turned.rotation * Vec3::NEG_Z;
    let stands = |game: &mut Game<2>, entity, position: Vec3, facing: Vec3| {
        let drawn = game.world().get::<GlobalTransform>(entity).unwrap();
        assert!(drawn.translation().abs_diff_eq(position, 1e-3), "{drawn:?} is not at {position}");
        assert!(drawn.forward().abs_diff_eq(facing, 1e-3), "{drawn:?} does not face {facing}");
    };
    game.frame(1.0);
    stands(&mut game, tank, vec3(10.0, 2.0, 0.0) + 6.0 * ahead, ahead);

    let goal = vec3(10.0, 2.0, 0.0) + 2.0 * ahead;
    let (agent, point) = (game.crowd().agent_of(tank).unwrap(), game.crowd().to_engine(goal));
    game.crowd().teleport(agent, point).unwrap();
    game.run::<CrowdEvent>(3);
    stands(&mut game, tank, goal, ahead);
    stands(&mut game, rider, vec3(10.0, 2.0, 0.0) + 10.0 * ahead, ahead);
}
