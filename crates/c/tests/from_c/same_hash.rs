//! The same input gives the same hash through C as through Rust. `programs/same_hash.c` is the twin
//! of this file, and between them they use every setting.

use throng::formats::Scenario;
use throng::motion::Turn;
use throng::*;

fn at<const D: usize>(point: [f32; 3]) -> [f32; D] {
    std::array::from_fn(|axis| point[axis])
}

fn report<const D: usize>(world: &mut World<D>, steps: u32) -> String {
    let mut events = 0;
    for _ in 0..steps {
        world.step();
        events += world.events().len();
    }
    format!("{:016x} {} {events}\n", world.state_hash(), world.len())
}

fn flocks<const D: usize>() -> Result<String>
where
    Dim<D>: Dimension<D>,
{
    let settings = Settings::new().dt(0.02).seed(7).size(at([40.0, 30.0, 20.0]));
    let boundary = if D == 2 { Boundary::Wrap } else { Boundary::Bounce };
    let mut world = World::<D>::new(settings.boundary(boundary))?;
    let flier = Kind::new().max_speed(3.0);
    let vicsek = world.add_kind(flier.clone().vicsek(Vicsek::new(2.0).noise(0.5)))?;
    let zones = world.add_kind(flier.zones(Zones::new(0.5, 2.0, 5.0).view(4.0).noise(0.1)))?;
    let boids = Boids::new(4.0).separation_range(1.5).cohesion(0.4).separation(3.0).alignment(0.9);
    let boids = boids.goal(at([20.0, 15.0, 10.0])).goal_weight(0.1).goal_speed(6.0);
    let boids = boids.goal_path(vec![at([5.0, 6.0, 7.0])]).coast(0.8).horizon(1.1);
    let boids = boids.solver(Solver::Literal).view(5.0).nearest(7).wander(0.3);
    let boids = boids.cruise_speed(4.5).cruise_weight(0.6).margin(2.5).margin_weight(1.2);
    let boids = boids.flee(vicsek, 3.0, 2.0).pursue(zones, 5.0, 0.7);
    let bird = Kind::new().min_speed(2.0).max_speed(8.0).max_accel(30.0).drag(0.1);
    let bird = world.add_kind(bird.turn_rate(3.0).turn_radius(0.5).boids(boids))?;
    for kind in [vicsek, zones, bird] {
        world.scatter(Scatter::new(kind, 100).speed(3.0))?;
    }
    world.add_obstacle(Obstacle::ball(at([10.0, 10.0, 10.0]), 3.0))?;
    world.add_obstacle(Obstacle::cuboid(at([25.0, 5.0, 5.0]), at([30.0, 9.0, 15.0])))?;
    Ok(report(&mut world, 60))
}

fn lay_map(world: &mut World2) -> Result<()> {
    let mut map = Map::new(24, 16)?.tile_size(2.0).route_budget(100).route_memory(1 << 20);
    map.fill([10, 0], [10, 9], Terrain::WALL)?;
    map.fill([10, 10], [10, 15], Terrain::WATER)?;
    world.set_map(map.opaque(Terrain::WALL, false).opaque(Terrain::WATER, true))?;
    world.set_tiles([14, 8], [15, 11], Terrain::TREES)
}

fn units<const D: usize>(prepare: fn(&mut World<D>) -> Result<()>) -> Result<String>
where
    Dim<D>: Dimension<D>,
{
    let mut world = World::<D>::new(Settings::new().dt(0.05))?;
    prepare(&mut world)?;
    let lock = LockOn::new(30.0, 2.0).keep_angle(0.4).grace(1.0).priority(Priority::Nearest);
    let kind = Kind::new().max_speed(4.0).max_accel(6.0).max_brake(9.0).radius(0.4).mass(2.0);
    let kind = kind.layers(3).yields(Yields::ToAll).foresight(2.5).lock(lock);
    let kind = kind.class(Class::ground().cost(Terrain::WATER, 3));
    let (soldier, other) = (world.add_kind(kind.clone())?, world.add_kind(kind.clone())?);
    world.replace_kind(other, kind.max_speed(2.0))?;
    let (min, max) = (at([2.0, 2.0, 0.0]), at([12.0, 12.0, 2.0]));
    let ours = world.scatter(Scatter::new(soldier, 12).within(min, max).heading(1.0).team(2))?;
    let spawns = [0, 1, 2, 3, 4, 5, 6, 7].map(|place| {
        let spawn = Spawn::new(other, at([40.0, 3.0 + 3.0 * place as f32, 1.0]));
        spawn.velocity(at([-1.0, 0.0, 0.0])).heading(3.0).team(1).tag(place)
    });
    let theirs = world.spawn_many(&spawns)?;

    world.set_kind(ours[0], other)?;
    world.set_auto_lock(&ours, true)?;
    let formation = Formation::new(Shape::Box).facing(0.5).spacing(1.5).match_speed(true);
    world.order(&ours, Order::move_in(formation, at([34.0, 8.0, 1.0])))?;
    world.queue(&ours, Order::chase(1.0))?;
    world.order(&theirs[..1], Order::brake(0.5))?;
    world.order(&theirs[1..2], Order::face(2.0, Turn::Left))?;
    world.order(&theirs[2..3], Order::waypoints([at([44.0, 9.0, 0.0]), at([44.0, 4.0, 2.0])]))?;
    world.order(&theirs[3..4], Order::Hold)?;
    world.order(&theirs[4..5], Order::Stop)?;
    world.drive(theirs[5], at([0.0, 0.5, 0.0]))?;
    let before = report(&mut world, 100);

    world.order(&theirs[4..5], Order::Resume)?;
    world.teleport(theirs[0], at([36.0, 3.0, 0.0]))?;
    world.knock(theirs[1], at([3.0, 1.0, 0.0]))?;
    world.set_scale(ours[1], Scale::new().speed(0.5).accel(0.6).turn(0.7))?;
    world.set_team(theirs[6], 3)?;
    world.set_allied(3, 2, true);
    world.set_targetable(theirs[2], false)?;
    world.set_camera(theirs[3], Some(Camera::new(at([40.0, 9.0, 0.0]), at([-1.0, 0.0, 0.0]))))?;
    world.lock(theirs[3])?;
    world.cycle_lock(theirs[3], Cycle::Right)?;
    world.lock_on(theirs[4], ours[5])?;
    world.unlock(ours[2])?;
    world.stow(ours[3])?;
    world.unstow(ours[3], at([30.0, 3.0, 0.0]))?;
    world.despawn(theirs[7])?;
    Ok(before + &report(&mut world, 200))
}

fn scenario<const D: usize>(name: &str) -> String
where
    Dim<D>: Dimension<D>,
{
    let mut scenario = Scenario::open(name).unwrap();
    scenario.set("world.seed", "5").unwrap();
    scenario.scale_to(200);
    let mut run = scenario.start::<D>(Execution::new()).unwrap();
    // The first step gives the scenario's orders.
    run.step().unwrap();
    report(run.world_mut(), 20)
}

#[test]
fn c_and_rust_agree() -> Result<()> {
    let reports = [
        flocks::<2>()?,
        flocks::<3>()?,
        units::<2>(lay_map)?,
        units::<3>(|_| Ok(()))?,
        scenario::<2>("group-move"),
        scenario::<3>("flock-3d"),
    ];
    assert_eq!(crate::programs::run("same_hash"), reports.concat());
    assert!(reports[2..4].iter().all(|report| !report.ends_with(" 0\n")), "units have events");
    Ok(())
}
