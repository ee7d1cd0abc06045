//! The Rust side of `test_same_bits.py` and `benches/step.py`.
//!
//! `twin SCENARIO AGENTS` starts a scenario, and `twin battle` or `twin aviary` builds a world by
//! calls. For each number on its input it takes so many steps, and prints hash and seconds.

use std::error::Error;
use std::time::Instant;
use std::{env, io};

use throng::formats::{Run, Scenario};
use throng::motion::Turn;
use throng::{
    Boids, Boundary, Class, Execution, Formation, Kind, LockOn, Map, Obstacle, Order, Priority,
    Scale, Scatter, Settings, Shape, Spawn, Terrain, Vicsek, World2, World3, Yields, Zones,
};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["battle"] => serve(Run::from(battle()?)),
        ["aviary"] => serve(Run::from(aviary()?)),
        [name, agents] => {
            let mut scenario = Scenario::open(name)?;
            scenario.scale_to(agents.parse()?);
            match scenario.dimensions()? {
                2 => serve(scenario.start::<2>(Execution::new())?),
                _ => serve(scenario.start::<3>(Execution::new())?),
            }
        }
        _ => Err("give `battle`, `aviary`, or a scenario and a number of agents".into()),
    }
}

fn serve<const D: usize>(mut run: Run<D>) -> Outcome {
    for line in io::stdin().lines() {
        let (steps, started) = (line?.parse()?, Instant::now());
        (0..steps).try_for_each(|_: u64| run.step())?;
        let seconds = started.elapsed().as_secs_f64();
        println!("{} {seconds}", run.world().state_hash());
    }
    Ok(())
}

fn battle() -> throng::Result<World2> {
    let mut world = World2::new(Settings::new().dt(0.05).seed(7))?;
    let mut map = Map::new(48, 32)?.tile_size(1.5).opaque(Terrain::WATER, true).route_budget(500);
    map.fill([22, 0], [24, 12], Terrain::WALL)?;
    map.fill([22, 18], [24, 31], Terrain::WATER)?;
    world.set_map(map)?;
    world.add_obstacle(Obstacle::ball([20.0, 20.0], 2.0))?;

    let sight = LockOn::new(25.0, 2.0).priority(Priority::Nearest);
    let foot = Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0).lock(sight);
    let hover = foot.clone().mass(4.0).turn_rate(2.0).yields(Yields::Never);
    let soldier = world.add_kind(foot)?;
    let hover = world.add_kind(hover.class(Class::ground().cost(Terrain::WATER, 2)))?;

    let ours = world.scatter(Scatter::new(soldier, 40).within([5.0, 5.0], [15.0, 15.0]))?;
    let spawns = [[60.0, 40.0], [62.0, 40.0], [64.0, 40.0]]
        .map(|position| Spawn::new(hover, position).velocity([0.0, 1.0]).heading(1.0).team(1));
    let theirs = world.spawn_many(&spawns)?;

    let ranks = Formation::new(Shape::Box).facing(0.5).spacing(1.4).match_speed(true);
    world.order(&ours, Order::move_in(ranks, [45.0, 24.0]))?;
    world.queue(&ours, Order::chase(1.0))?;
    world.set_auto_lock(&ours, true)?;
    world.order(&theirs[..1], Order::waypoints([[50.0, 40.0], [20.0, 40.0]]))?;
    world.order(&theirs[1..2], Order::face(3.0, Turn::Right))?;
    world.drive(theirs[2], [-1.0, -1.0])?;
    world.set_scale(ours[0], Scale::new().speed(0.5))?;
    world.knock(ours[1], [3.0, 0.0])?;
    world.set_tiles([12, 6], [13, 9], Terrain::WALL)?;
    Ok(world)
}

fn aviary() -> throng::Result<World3> {
    let mut world = World3::new(Settings::new().size([40.0, 30.0, 20.0]).boundary(Boundary::Wrap))?;
    let flier = Kind::new().min_speed(2.0).max_speed(6.0);
    let hawk = world.add_kind(flier.clone().vicsek(Vicsek::new(3.0).noise(0.3)))?;
    let fish = world.add_kind(flier.clone().zones(Zones::new(1.0, 3.0, 6.0).noise(0.1)))?;
    let rules = Boids::new(4.0).cohesion(0.5).alignment(1.0).separation(3.0).separation_range(1.5);
    let rules = rules.goal([20.0, 15.0, 10.0]).wander(0.2).flee(hawk, 5.0, 2.0);
    let bird = world.add_kind(flier.drag(0.1).boids(rules))?;
    world.scatter(Scatter::new(hawk, 20).speed(6.0).heading(1.0))?;
    world.scatter(Scatter::new(fish, 200).speed(6.0).team(2))?;
    world.scatter(Scatter::new(bird, 3000).speed(4.0))?;
    world.add_obstacle(Obstacle::cuboid([5.0, 5.0, 5.0], [8.0, 9.0, 10.0]))?;
    Ok(world)
}
