//! A scenario's map, its `[[obstacle]]` tables and its `[[edit]]` tables.

use super::{Inputs, Placing};
use crate::error::check_between;
use crate::formats::section::Section;
use crate::formats::{FileError, moving_ai};
use crate::math::random::mix;
use crate::script::{Action, Cue};
use crate::{Map, Obstacle, Terrain, World};

/// Gives the world its map, if the `[world]` table has one.
pub(super) fn add_map<const D: usize>(
    section: Section<'_>,
    inputs: &mut Inputs<'_>,
    world: &mut World<D>,
) -> Result<(), FileError> {
    let Some(node) = section.node("map") else {
        return section.needs(&["tile_size", "route_budget"], "map");
    };
    let Some(world) = world.flat_mut() else {
        return Err(node.error("a `map` needs a world of 2 dimensions"));
    };
    let mut map = match section.get::<&str>("map") {
        Ok(Some(path)) => {
            let (path, text) = inputs.read(path, moving_ai::load)?;
            moving_ai::parse_map(&path, &text)?
        }
        _ => generate(
            Section::new("map", node, &["size", "rocks", "rock_size"])?,
            world.settings().seed,
        )?,
    };
    map = map.tile_size(section.get("tile_size")?.unwrap_or(1.0));
    if let Some(budget) = section.get("route_budget")? {
        map = map.route_budget(budget);
    }
    world.set_map(map).map_err(|error| section.refused(error))
}

/// A map whose walls are the peaks of smooth noise.
fn generate(section: Section<'_>, seed: u64) -> Result<Map, FileError> {
    let [columns, rows]: [u32; 2] = section.require("size")?;
    let (rocks, size) =
        (section.get("rocks")?.unwrap_or(0.0), section.get("rock_size")?.unwrap_or(24.0));
    check_between("rocks", rocks, 0.0, 0.9)
        .and(check_between("rock_size", size, 1.0, 4096.0))
        .map_err(|error| section.refused(error))?;
    let mut map = Map::new(columns, rows).map_err(|error| section.at("size").error(error))?;
    let noise = |octave: u64, [x, y]: [f32; 2]| {
        let corner = |right: u64, up: u64| {
            (mix(mix(mix(seed, octave), x as u64 + right), y as u64 + up) >> 40) as f32
        };
        let blend =
            |from: f32, to: f32, part: f32| from + (to - from) * part * part * (3.0 - 2.0 * part);
        blend(
            blend(corner(0, 0), corner(1, 0), x.fract()),
            blend(corner(0, 1), corner(1, 1), x.fract()),
            y.fract(),
        )
    };
    let height = |tile: u32| {
        let at = [tile % columns, tile / columns].map(|part| part as f32 / size);
        noise(0, at) + 0.3 * noise(1, at.map(|part| part * 3.0))
    };
    let mut sample: Vec<f32> =
        (0..columns * rows).step_by(1 + (columns * rows / 50_000) as usize).map(height).collect();
    sample.sort_unstable_by(|a, b| b.total_cmp(a));
    let level =
        if rocks > 0.0 { sample[(sample.len() as f32 * rocks) as usize] } else { f32::INFINITY };
    for row in 0..rows {
        for (tile, _) in map
            .row_mut(row)
            .iter_mut()
            .zip(row * columns..)
            .filter(|&(_, tile)| height(tile) > level)
        {
            *tile = Terrain::WALL;
        }
    }
    Ok(map)
}

pub(super) fn add_obstacles<const D: usize>(
    root: Section<'_>,
    placing: Placing<D>,
    world: &mut World<D>,
) -> Result<(), FileError> {
    for section in root.sections("obstacle", &["centre", "radius", "min", "max"])? {
        let key = section.one_of(&["centre", "min"])?;
        section.forbid(if key == "centre" { &["max"] } else { &["radius"] }, key)?;
        let place = |key| section.require(key).map(|place| placing.place(place));
        let obstacle = match key {
            "centre" => Obstacle::ball(
                place("centre")?,
                section.require::<f32>("radius")? * placing.stretch,
            ),
            _ => Obstacle::cuboid(place("min")?, place("max")?),
        };
        world.add_obstacle(obstacle).map_err(|error| section.refused(error))?;
    }
    Ok(())
}

pub(super) fn read_edits<const D: usize>(
    root: Section<'_>,
    map: Option<&Map>,
) -> Result<Vec<Cue<D>>, FileError> {
    let read_one = |section: Section<'_>| {
        let key = section.one_of(&["block", "clear"])?;
        let [corner, opposite]: [[u32; 2]; 2] = section.require(key)?;
        let map = map.ok_or_else(|| section.at(key).error("an edit needs a `map` in `[world]`"))?;
        map.patch(corner, opposite).map_err(|error| section.at(key).error(error))?;
        let terrain = if key == "block" { Terrain::WALL } else { Terrain::GROUND };
        Ok(Cue {
            step: section.get("step")?.unwrap_or(0),
            group: None,
            action: Action::Edit(corner, opposite, terrain),
            source: section.at(key).place(),
        })
    };
    root.sections("edit", &["step", "block", "clear"])?.into_iter().map(read_one).collect()
}
