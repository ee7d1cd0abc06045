//! A squad marches round a wall and forms up, in an app with no window.

use std::time::Duration;

use bevy_app::{App, AppExit, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use throng::glam::vec3;
use throng::{Axes, Formation, Kind, Map, Order, Settings, Shape, Terrain, World2};
use throng_bevy::{Crowd, CrowdEvent, GiveOrder, Join, Refused, ThrongPlugin};

#[derive(Component)]
struct Marching;

fn deploy(mut commands: Commands) -> Result {
    let mut world = World2::new(Settings::new().dt(1.0 / 30.0))?;
    world.set_map(Map::new(40, 24)?)?;
    world.set_tiles([20, 0], [21, 15], Terrain::WALL)?;
    let soldier = world.add_kind(Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0))?;
    let crowd = Crowd::new(world, Axes::YUpRightHanded);
    let goal = crowd.to_engine(vec3(32.0, 0.0, -6.0));
    commands.insert_resource(crowd);

    let squad: Vec<Entity> = (0..9)
        .map(|place| Transform::from_xyz(2.0 + place as f32, 0.9, -4.0))
        .map(|transform| commands.spawn((Join::new(soldier), transform, Marching)).id())
        .collect();
    commands.write_message(GiveOrder::new(squad, Order::move_in(Formation::new(Shape::Box), goal)));
    Ok(())
}

fn report(
    mut commands: Commands,
    mut events: MessageReader<CrowdEvent>,
    marching: Query<&Transform, With<Marching>>,
    crowd: Res<Crowd<2>>,
) -> Result {
    for event in events.read() {
        let place = marching.get(event.entity)?.translation;
        println!("step {}: {} {} at {place:.1}", crowd.steps(), event.entity, event.kind);
        commands.entity(event.entity).remove::<Marching>();
    }
    if marching.is_empty() {
        commands.write_message(AppExit::Success);
    }
    Ok(())
}

fn complain(mut refusals: MessageReader<Refused>, mut exit: MessageWriter<AppExit>) {
    for refused in refusals.read() {
        eprintln!("{:?}: {}", refused.entities, refused.cause);
        exit.write(AppExit::error());
    }
}

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ThrongPlugin::<2>::default()))
        // A real game has `DefaultPlugins`, whose window sets the pace.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .add_systems(Startup, deploy)
        .add_systems(Update, (report, complain));
    loop {
        app.update();
        if let Some(exit) = app.should_exit() {
            return exit;
        }
    }
}
