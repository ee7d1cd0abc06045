//! What obstacles and edits cost.
//!
//! `cargo bench --bench levels -- trees` runs the rows whose names hold that text.

mod support;

use support::THREADS;
use support::table::{Table, compare};
use throng::glam::Vec2;
use throng::{Boids, Execution, Kind, Map, Obstacle, Order, Scatter, Settings, Terrain, World2};

fn world(settings: Settings<2>) -> World2 {
    World2::with_execution(settings, Execution::new().threads(THREADS)).unwrap()
}

/// Points that look random, from 0 to `side`.
fn points(count: usize, side: f32, seed: u64) -> Vec<Vec2> {
    let mut world = world(Settings::new().seed(seed));
    let kind = world.add_kind(Kind::new()).unwrap();
    world.scatter(Scatter::new(kind, count).within([0.0; 2], [side; 2])).unwrap();
    world.agents().map(|agent| agent.position()).collect()
}

fn trees(count: usize, side: f32, corner: f32) -> impl Iterator<Item = Obstacle<2>> {
    points(count, side, 2).into_iter().map(move |at| Obstacle::ball(at + corner, 0.5))
}

fn soldier() -> Kind<2> {
    Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0)
}

/// A step whose work is the nodes that its routes search.
fn stepping(mut world: World2) -> impl FnMut() -> f64 {
    move || {
        world.step();
        world.stats().route_work() as f64
    }
}

fn flock(obstacles: usize) -> World2 {
    let mut world = world(Settings::new());
    let rules = Boids::new(4.0).separation_range(1.5).cohesion(0.5).separation(3.0).alignment(1.0);
    let kind = world
        .add_kind(Kind::new().min_speed(4.0).max_speed(8.0).max_accel(30.0).boids(rules))
        .unwrap();
    world.add_obstacles(trees(obstacles, 500.0, 1000.0)).unwrap();
    world.scatter(Scatter::new(kind, 4000).within([0.0; 2], [100.0; 2]).speed(6.0)).unwrap();
    world
}

/// 5,000 units on a field 300 wide, sent across it in groups of this size.
fn wood(obstacles: usize, group: usize) -> World2 {
    let mut world = world(Settings::new().dt(1.0 / 30.0));
    world.add_obstacles(trees(obstacles, 300.0, 0.0)).unwrap();
    let kind = world.add_kind(soldier()).unwrap();
    let ids = world.scatter(Scatter::new(kind, 5000).within([0.0; 2], [300.0; 2])).unwrap();
    for (ids, goal) in ids.chunks(group).zip(points(5000, 300.0, 3)) {
        world.order(ids, Order::move_to(goal)).unwrap();
    }
    world
}

/// A step of 10,000 idle units, after so many one-tile edits among them.
fn editing(edits: usize) -> impl FnMut() -> f64 {
    let mut world = world(Settings::new().dt(1.0 / 30.0));
    world.set_map(Map::new(512, 512).unwrap()).unwrap();
    let kind = world.add_kind(soldier()).unwrap();
    world.scatter(Scatter::new(kind, 10_000)).unwrap();
    world.route(kind, [1.0; 2], [500.0; 2]).unwrap();
    let tiles = points(edits, 511.0, 4);
    move || {
        let terrain = [Terrain::WALL, Terrain::GROUND][world.steps() as usize % 2];
        for tile in tiles.iter().map(|at| [at.x as u32, at.y as u32]) {
            world.set_tiles(tile, tile, terrain).unwrap();
        }
        world.step();
        edits as f64
    }
}

/// Adds a building to a wood, asks the way past it, and takes it away.
fn building(count: usize) -> impl FnMut() -> f64 {
    let (mut world, side) = (world(Settings::new()), 5.0 * (count as f32).sqrt());
    let kind = world.add_kind(soldier()).unwrap();
    world.add_obstacles(trees(count, side, 0.0)).unwrap();
    let mut edit = move || {
        let id = world.add_obstacle(Obstacle::cuboid([100.0; 2], [104.0; 2])).unwrap();
        let can = world.can_reach(kind, [90.0; 2], [110.0; 2]).unwrap();
        world.remove_obstacle(id).unwrap();
        f64::from(can)
    };
    edit();
    edit
}

fn main() {
    let Some(table) = Table::from_arguments() else { return };
    table.row("4,000 boids : with 1,000 obstacles far off", || {
        compare(600, [&mut stepping(flock(0)), &mut stepping(flock(1000))])
    });
    for (name, group) in [("in 10 groups", 500), ("each alone", 1)] {
        table.row(&format!("5,000 units {name} : among 4,000 trees"), || {
            compare(600, [&mut stepping(wood(0, group)), &mut stepping(wood(4000, group))])
        });
    }
    table.row("10,000 idle units : 200 edits a step", || {
        compare(100, [&mut editing(0), &mut editing(200)])
    });
    table.row("a building among 4,000 trees : 100,000", || {
        compare(100, [&mut building(4000), &mut building(100_000)])
    });
}
