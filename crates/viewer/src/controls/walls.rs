//! Placing and removing walls: tiles on a map, and obstacles without one.

use throng::glam::{Vec2, Vec3};
use throng::{Map, Obstacle, Terrain, World};

use super::Refusal;
use super::selection::is_building;
use crate::space::{Bounds, plain, solid};
use crate::view::{Camera, Survey, scenery};

/// The thinnest obstacle, in screen points.
const THINNEST: f32 = 8.0;

/// The box that a drag between two screen points covers: whole tiles on a map, and in 3D as high
/// as the action.
pub fn plot<const D: usize>(
    world: &World<D>,
    camera: &Camera,
    survey: &Survey,
    corners: [Vec2; 2],
) -> Option<Bounds> {
    let [from, to] = corners.map(|corner| camera.ground_at(corner));
    let dragged = Bounds::new(from, to);
    if let Some(map) = world.map() {
        let [first, last] = tiles(map, dragged)?.map(|tile| solid(map.centre_of(tile)));
        let half = solid([0.5 * map.tile_size; 2]);
        return Some(Bounds::new(first - half, last + half));
    }
    let thinnest = Bounds::new(dragged.centre(), dragged.centre());
    let Bounds { min, max } = dragged.union(thinnest.grown(0.5 * THINNEST / camera.scale));
    let [floor, top] = if D == 2 { [0.0; 2] } else { [survey.stage.min.z, survey.stage.max.z] };
    Some(Bounds::new(min.with_z(floor), max.with_z(top)))
}

/// The corner tiles of the part of the map under a box.
fn tiles(map: &Map, plot: Bounds) -> Option<[[u32; 2]; 2]> {
    let [columns, rows] = map.size();
    let (first, last) = (map.centre_of([0, 0]), map.centre_of([columns - 1, rows - 1]));
    let tile = |corner: Vec3| map.tile_at(corner.truncate().clamp(first, last));
    let on_map = plot.meets(Bounds::new(Vec3::ZERO, solid(map.extent())));
    Some([tile(plot.min)?, tile(plot.max)?]).filter(|_| on_map)
}

fn set_tiles<const D: usize>(
    world: &mut World<D>,
    plot: Bounds,
    to: Terrain,
) -> Result<(), Refusal> {
    // The plot's edges are those of its tiles, and would also touch the next ones.
    let inner = |map: &Map| {
        let inset = solid([0.25 * map.tile_size; 2]);
        tiles(map, Bounds::new(plot.min + inset, plot.max - inset))
    };
    if let Some(([corner, opposite], world)) = world.map().and_then(inner).zip(world.flat_mut()) {
        world.set_tiles(corner, opposite, to)?;
    }
    Ok(())
}

pub fn build<const D: usize>(world: &mut World<D>, plot: Bounds) -> Result<(), Refusal> {
    if world.map().is_none() {
        world.add_obstacle(Obstacle::cuboid(plain::<D>(plot.min), plain::<D>(plot.max)))?;
    }
    set_tiles(world, plot, Terrain::WALL)
}

/// Makes ground of the tiles in the plot, and removes the obstacles that it touches.
pub fn clear<const D: usize>(world: &mut World<D>, plot: Bounds) -> Result<(), Refusal> {
    let touched = world.obstacles().filter(|(id, obstacle)| match *obstacle {
        Obstacle::Ball { centre, radius, .. } => plot.distance(solid(centre)) <= radius,
        _ => is_building(world, *id) && scenery::extent(obstacle).meets(plot),
    });
    world.remove_obstacles(&Vec::from_iter(touched.map(|(id, _)| id)))?;
    set_tiles(world, plot, Terrain::GROUND)
}
