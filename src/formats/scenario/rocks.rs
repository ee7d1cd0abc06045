//! Maps that a scenario has made for it.

use crate::error::check_between;
use crate::formats::FileError;
use crate::formats::section::Section;
use crate::math::random::mix;
use crate::{Map, Terrain};

/// A map whose walls are the peaks of smooth noise.
pub(super) fn generate(section: Section<'_>, seed: u64) -> Result<Map, FileError> {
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
