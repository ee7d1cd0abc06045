//! Levels in files: Moving AI maps, pictures, Tiled maps and navigation meshes.

mod mesh;
mod moving_ai;
mod picture;
mod tmx;
mod trips;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use self::moving_ai::read_map;
pub use self::trips::{Trip, read_trips};
use super::{FileError, text};
use crate::level::check_tile_size;
use crate::wording::excerpt;
use crate::{Map, Obstacle, ObstacleId, World, limits};

const MOST_MEGABYTES: u64 = 64;

/// Reads a file within the limits of its format.
pub(super) type Load = fn(&Path) -> Result<String, FileError>;

/// Gives the text of a file, which it may have read before.
pub(super) type Source<'a> = &'a mut dyn FnMut(&Path, Load) -> Result<Arc<String>, FileError>;

/// How a level file is read.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The side of a tile or a pixel in world units, or the scale of a mesh. Default: 1.
    pub tile_size: f32,
    /// The layers of a Tiled map whose tiles and objects are solid. Default: any that is named
    /// `collision` or `walls`, in any letter case.
    pub walls: Option<Vec<String>>,
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self { tile_size: 1.0, walls: None }
    }
}

impl LevelOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { tile_size: f32, walls: Vec<String> }
}

/// What a level file holds.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct LevelFile {
    /// Its tiles. A mesh has none.
    pub map: Option<Map>,
    /// Its other walls.
    pub obstacles: Vec<Obstacle<2>>,
    /// The place in `obstacles` of each that is one Tiled object with a name that no other has.
    pub names: BTreeMap<String, usize>,
}

impl World<2> {
    /// Takes the map and the obstacles of a level file. Returns the obstacles' ids, in order.
    pub fn add_level(&mut self, level: LevelFile) -> crate::Result<Vec<ObstacleId>> {
        level.map.map_or(Ok(()), |map| self.set_map(map))?;
        self.add_obstacles(level.obstacles)
    }
}

/// Reads a level by its extension: a Tiled `.tmx`, a `.png` in which dark is wall, a `.mesh`, or
/// else a Moving AI map.
///
/// ```no_run
/// use throng::formats::{LevelOptions, read_level};
/// use throng::{Settings, World2};
///
/// let mut world = World2::new(Settings::new())?;
/// world.add_level(read_level("castle.tmx", &LevelOptions::new().tile_size(2.0))?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_level(path: impl AsRef<Path>, options: &LevelOptions) -> Result<LevelFile, FileError> {
    read(path.as_ref(), options, &mut |path, load| load(path).map(Arc::new))
}

pub(super) fn read(
    path: &Path,
    options: &LevelOptions,
    source: Source<'_>,
) -> Result<LevelFile, FileError> {
    let refuse = |cause: String| FileError::new(path.display(), None, cause);
    check_tile_size(options.tile_size).map_err(|error| refuse(error.to_string()))?;
    let mut tiles = |load: Load| {
        let map = moving_ai::parse_map(path, &source(path, load)?)?.tile_size(options.tile_size);
        Ok(LevelFile { map: Some(map), ..LevelFile::default() })
    };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("tmx") => tmx::read(path, options, source),
        Some("tmj" | "json") => {
            Err(refuse("Tiled's JSON cannot be read: save the map as `.tmx`".into()))
        }
        _ if options.walls.is_some() => {
            Err(refuse("it has no layers: `walls` is for a `.tmx` map".into()))
        }
        Some("png") => tiles(picture::load),
        Some("mesh") => mesh::parse(path, &source(path, load)?, options.tile_size),
        _ => tiles(load),
    }
}

fn load(path: &Path) -> Result<String, FileError> {
    text::read(path, MOST_MEGABYTES)
}

/// The lines that hold something, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text::lines(text).map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn coordinate(cell: &str) -> Result<f32, String> {
    let number = cell
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f32| number.abs() <= limits::MAGNITUDE);
    number.ok_or_else(|| format!("{} is not a coordinate", excerpt(cell)))
}
