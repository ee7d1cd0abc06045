//! Drawing what stands still: the map, the world's edges, obstacles and goals.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use tiny_skia::PathBuilder;

use super::lens::{Lens, corners, goals};
use super::{Picture, path_through, solid};
use crate::host::colours::{Rgb, WALL, of_building, of_terrain};
use crate::{Map, Obstacle, World};

/// With more goals than this, their marks would hide the crowd.
const MOST_GOALS: usize = 1200;

pub(super) fn draw<const D: usize>(picture: &mut Picture, lens: &Lens, world: &World<D>) {
    if let Some(map) = world.map() {
        draw_map(picture, lens, map);
    }
    if let Some(size) = world.settings().size {
        draw_edges(picture, lens, Vec3::ZERO, solid(size));
    }
    for (id, obstacle) in world.obstacles() {
        draw_obstacle(picture, lens, &obstacle, world.building(id).map_or(WALL, of_building));
    }
    let marks: BTreeSet<[i32; 2]> =
        goals(world).map(|goal| lens.pixel(goal).to_array().map(|part| part as i32)).collect();
    let size = if marks.len() > 40 { 1.5 } else { 5.0 };
    for mark in marks
        .iter()
        .filter(|_| marks.len() <= MOST_GOALS)
        .map(|mark| Vec2::from(mark.map(|part| part as f32 + 0.5)))
    {
        [Vec2::ONE, Vec2::ONE.perp()].into_iter().for_each(|arm| {
            picture.line([mark - arm * size, mark + arm * size], Vec3::splat(255.0), 0.7)
        });
    }
}

fn draw_obstacle<const D: usize>(
    picture: &mut Picture,
    lens: &Lens,
    obstacle: &Obstacle<D>,
    colour: Rgb,
) {
    const FACES: [[usize; 4]; 6] =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    match *obstacle {
        Obstacle::Ball { centre, radius } => {
            let centre = lens.pixel(solid(centre));
            picture.fill(
                PathBuilder::from_circle(centre.x, centre.y, radius * lens.scale),
                colour,
                1.0,
            );
        }
        Obstacle::Cuboid { min, max } if D > 2 => {
            let corners =
                Vec::from_iter(corners(solid(min), solid(max)).map(|corner| lens.pixel(corner)));
            for face in FACES {
                picture.fill(path_through(face.map(|corner| corners[corner])), colour, 0.6);
            }
        }
        _ => draw_outlines(picture, lens, obstacle, colour),
    }
}

/// Fills a flat obstacle and draws its edges, so that a thin one shows too.
fn draw_outlines<const D: usize>(
    picture: &mut Picture,
    lens: &Lens,
    obstacle: &Obstacle<D>,
    colour: Rgb,
) {
    let pixels =
        |ring: &Vec<[f32; 2]>| Vec::from_iter(ring.iter().map(|&corner| lens.pixel(solid(corner))));
    let mut rings = Vec::from_iter(obstacle.outlines().iter().map(pixels));
    for ring in &rings {
        picture.line(ring.iter().chain(ring.first()).copied(), colour, 1.0);
    }
    if matches!(obstacle, Obstacle::Outside { .. }) {
        let size = Vec2::from(picture.size().map(|side| side as f32));
        rings.push(vec![Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]);
    }
    let mut path = PathBuilder::new();
    rings.into_iter().filter_map(path_through).for_each(|ring| path.push_path(&ring));
    picture.fill(path.finish(), colour, 1.0);
}

fn draw_edges(picture: &mut Picture, lens: &Lens, from: Vec3, to: Vec3) {
    let corners: Vec<Vec2> = corners(from, to).map(|corner| lens.pixel(corner)).collect();
    for (corner, axis) in (0..8)
        .flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis)))
        .filter(|(corner, axis)| corner & axis == 0)
    {
        picture.line([corners[corner], corners[corner | axis]], WALL, 1.0);
    }
}

fn draw_map(picture: &mut Picture, lens: &Lens, map: &Map) {
    let [width, height] = picture.size();
    let colour_at = |pixel: Vec2| {
        map.tile_at(lens.point_at(pixel)).and_then(|tile| map.get(tile)).map_or(WALL, of_terrain)
    };
    for pixel in 0..width * height {
        let corner = Vec2::new((pixel % width) as f32, (pixel / width) as f32);
        picture.set(pixel as usize, (colour_at(corner + 0.25) + colour_at(corner + 0.75)) * 0.5);
    }
}
