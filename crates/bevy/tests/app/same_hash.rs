//! The same input gives the same hash through Bevy as in plain Rust, at any frame rate.

use bevy_app::FixedUpdate;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use throng::formats::Scenario;
use throng::glam::Vec3;
use throng::{
    Axes, Boids, Dim, Dimension, Execution, Formation, Kind, Map, Order, Scatter, Shape, Spawn,
    Terrain,
};
use throng_bevy::{Crowd, GiveOrder, Join, Member};

use crate::support::{Game, tanks};

const STEPS: u64 = 80;
const AXES: Axes = Axes::YUpRightHanded;

fn place(step: u64) -> Vec3 {
    Vec3::new(2.0 + step as f32, 1.0, -3.0)
}

fn march<const D: usize>() -> Order<D> {
    Order::move_in(Formation::new(Shape::Box), AXES.to_engine([30.0, 4.0, -5.0]))
}

/// A tank comes in each of the first steps. Then they march, and one dies on the way.
fn play<const D: usize>(
    mut commands: Commands,
    mut crowd: ResMut<Crowd<D>>,
    mut squad: Local<Vec<Entity>>,
) -> Result {
    match crowd.steps() {
        step @ 0..10 => {
            let join = Join::new(crowd.kind_id(0)?).velocity(Vec3::X).team(step as u16 % 2);
            squad.push(commands.spawn((join, Transform::from_translation(place(step)))).id());
        }
        10 => {
            let agents = squad.iter().map(|&entity| crowd.agent_of(entity));
            let agents = agents.collect::<Result<Vec<_>, _>>()?;
            crowd.set_auto_lock(&agents, true)?;
            commands.write_message(GiveOrder::new(squad.clone(), march::<D>()));
        }
        30 => commands.entity(squad[4]).despawn(),
        _ => {}
    }
    Ok(())
}

fn play_in_rust<const D: usize>(mut world: throng::World<D>) -> throng::Result<u64> {
    let mut squad = Vec::new();
    for step in 0..STEPS {
        match step {
            0..10 => {
                let spawn = Spawn::new(world.kind_id(0)?, AXES.to_engine(place(step)));
                let spawn = spawn.velocity(AXES.to_engine(Vec3::X)).team(step as u16 % 2);
                squad.push(world.spawn(spawn)?);
            }
            10 => {
                world.set_auto_lock(&squad, true)?;
                world.order(&squad, march())?;
            }
            30 => world.despawn(squad[4])?,
            _ => {}
        }
        world.step();
    }
    assert!(world.agent(squad[9])?.target().is_some() && world.len() == 59);
    Ok(world.state_hash())
}

fn agree<const D: usize>(prepare: fn(&mut throng::World<D>) -> throng::Result<()>) -> Result
where
    Dim<D>: Dimension<D>,
{
    let start = || -> throng::Result<_> {
        let mut world = tanks();
        prepare(&mut world)?;
        let bird = world.add_kind(Kind::new().boids(Boids::new(3.0).cohesion(0.5)))?;
        world.scatter(Scatter::new(bird, 50).within([1.0; D], [9.0; D]).speed(1.0))?;
        Ok(world)
    };
    let expected = play_in_rust(start()?)?;
    for steps_a_frame in [0.3, 2.0] {
        let mut game = Game::new(Crowd::new(start()?, AXES));
        game.0.add_systems(FixedUpdate, play::<D>);
        while game.crowd().steps() < STEPS {
            game.frame(steps_a_frame);
        }
        assert_eq!(game.crowd().state_hash(), expected);
    }
    Ok(())
}

#[test]
fn a_game_on_a_map_agrees() -> Result {
    agree::<2>(|world| {
        world.set_map(Map::new(40, 20)?)?;
        world.set_tiles([20, 0], [20, 9], Terrain::WALL)
    })
}

#[test]
fn a_game_in_space_agrees() -> Result {
    agree::<3>(|_| Ok(()))
}

#[test]
fn a_built_in_scenario_agrees_and_is_drawn() -> Result {
    let start = || Scenario::open("group-move")?.start::<2>(Execution::new());
    let (mut run, mut game) = (start()?, Game::new(Crowd::from_run(start()?, AXES)));
    let members: Vec<_> = game.crowd().unlinked().map(|agent| Member(agent.id())).collect();
    let entities: Vec<_> = members.iter().map(|&it| game.world().spawn(it).id()).collect();
    for _ in 0..STEPS {
        run.step()?;
        game.frame(1.0);
    }
    assert_eq!(game.crowd().state_hash(), run.world().state_hash());
    assert!(game.crowd().stats().awake() > 0);
    let agent = run.world().agent(members[7].0)?;
    assert_eq!(
        game.transform(entities[7]).translation,
        game.crowd().to_host(agent.blended_position(0.0))
    );

    let nearest = game.crowd().query().nearest(agent.position())?.unwrap();
    assert_eq!(game.crowd().entity_of(nearest.id), Some(entities[7]));
    Ok(())
}
