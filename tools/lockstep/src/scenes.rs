//! Crowds that are large enough to be shared between threads.

use throng::*;

/// Every flock model, round an obstacle.
pub fn flocks<const D: usize>(boundary: Boundary) -> Result<World<D>>
where
    Dim<D>: Dimension<D>,
{
    let side = if D == 2 { 90.0 } else { 30.0 };
    let mut world = World::new(Settings::new().size([side; D]).boundary(boundary))?;
    let bird = Kind::new().min_speed(4.0).max_speed(8.0).max_accel(30.0).drag(0.1).turn_rate(3.0);
    let rules = Boids::new(4.0).cohesion(0.5).alignment(1.0).separation(3.0).separation_range(1.5);
    let plain = world.add_kind(bird.clone().boids(rules.clone()))?;
    world.scatter(Scatter::new(plain, 2000).speed(6.0))?;
    for kind in [
        bird.clone().boids(rules.clone().nearest(7).view(4.0).pursue(plain, 6.0, 1.0)),
        bird.clone().boids(rules.goal([9.0; D]).wander(1.0).cruise_speed(5.0).margin(3.0)),
        bird.clone().vicsek(Vicsek::new(2.0).noise(1.0)),
        bird.zones(Zones::new(1.0, 3.0, 6.0).view(4.7).noise(0.05)),
    ] {
        let kind = world.add_kind(kind)?;
        world.scatter(Scatter::new(kind, 300).speed(6.0))?;
    }
    world.add_obstacle(Obstacle::ball([15.0; D], 4.0))?;
    Ok(world)
}

/// Two armies on either side of a wall with two gaps.
pub fn battle() -> Result<World2> {
    let mut world = World2::new(Settings::new().dt(0.1))?;
    let mut map = Map::new(96, 64)?.route_budget(1000);
    map.fill([46, 8], [49, 55], Terrain::WALL).and(map.fill([30, 0], [40, 20], Terrain::SWAMP))?;
    world.set_map(map)?;
    let soldier =
        Kind::new().radius(0.45).max_speed(3.0).max_accel(6.0).lock(LockOn::new(9.0, 2.0));
    let tank = soldier
        .clone()
        .radius(1.1)
        .mass(8.0)
        .turn_rate(1.0)
        .class(Class::ground().cost(Terrain::SWAMP, 3));
    for (kind, count) in [(soldier, 400), (tank, 20)] {
        let kind = world.add_kind(kind)?;
        world.scatter(Scatter::new(kind, count).within([2.0, 2.0], [36.0, 62.0]))?;
        world.scatter(Scatter::new(kind, count).within([60.0, 2.0], [94.0, 62.0]).team(1))?;
    }
    Ok(world)
}

pub fn battle_turn(world: &mut World2) -> Result<()> {
    let [red, blue] = [0, 1].map(|team| {
        Vec::from_iter(world.agents().filter(|unit| unit.team() == team).map(Agent::id))
    });
    match world.steps() {
        0 => {
            world.order(&red, Order::move_to([80.0, 30.0]))?;
            world
                .order(&blue, Order::move_in(Formation::new(Shape::Box).facing(3.0), [20.0, 30.0]))
                .map(drop)
        }
        60 => world.set_tiles([46, 28], [49, 36], Terrain::GROUND),
        90 => world.set_tiles([46, 0], [49, 7], Terrain::WALL),
        150 => world
            .set_auto_lock(&red, true)
            .and(world.order(&red[..200], Order::chase(1.0)).map(drop)),
        step if step > 150 && step % 3 == 0 => world.despawn(blue[step as usize % blue.len()]),
        _ => Ok(()),
    }
}
