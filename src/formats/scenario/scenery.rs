//! A scenario's map, its `[[obstacle]]` tables and its `[[edit]]` tables.

use std::collections::BTreeSet;

use super::{Inputs, Placing, rocks};
use crate::formats::FileError;
use crate::formats::level::{self, LevelFile, LevelOptions};
use crate::formats::section::{Names, Section};
use crate::level::check_tile_size;
use crate::script::{Action, Cue, Named};
use crate::wording::{check_decoded, excerpt};
use crate::{Map, Obstacle, ObstacleId, Terrain, World};

/// The keys that give an obstacle its shape, each with the one that may go beside it.
const SHAPES: [(&str, &str); 4] =
    [("centre", "radius"), ("min", "max"), ("polygon", "holes"), ("fence", "fence")];

/// The obstacles that have names, and the cues that add those which come later.
#[derive(Default)]
pub(super) struct Scenery<const D: usize> {
    pub named: Vec<Named>,
    pub cues: Vec<Cue<D>>,
}

/// Each name, with the id that stands for it in a cue.
pub(super) fn names(named: &[Named]) -> Names<'_, ObstacleId> {
    named.iter().zip(0..).map(|(named, place)| (named.name.as_str(), ObstacleId(place))).collect()
}

impl<const D: usize> Scenery<D> {
    /// Gives the world its map, if the `[world]` table has one.
    pub fn add_map(
        &mut self,
        section: Section<'_>,
        inputs: &mut Inputs<'_>,
        world: &mut World<D>,
    ) -> Result<(), FileError> {
        let Some(node) = section.node("map") else {
            return section.needs(&["tile_size", "route_budget", "walls"], "map");
        };
        let Some(world) = world.flat_mut() else {
            return Err(node.error("a `map` needs a world of 2 dimensions"));
        };
        let walls = section
            .get::<Vec<&str>>("walls")?
            .map(|walls| walls.into_iter().map(String::from).collect());
        let options = LevelOptions { tile_size: section.get("tile_size")?.unwrap_or(1.0), walls };
        check_tile_size(options.tile_size).map_err(|error| section.refused(error))?;
        let mut level = match section.get::<&str>("map") {
            Ok(Some(name)) => {
                level::read(&inputs.folder.join(name), &options, &mut |path, load| {
                    inputs.read_path(path, load)
                })?
            }
            _ => {
                section.forbid(&["walls"], "map.size")?;
                let map = rocks::generate(
                    Section::new("map", node, &["size", "rocks", "rock_size"])?,
                    world.settings().seed,
                )?;
                LevelFile { map: Some(map.tile_size(options.tile_size)), ..LevelFile::default() }
            }
        };
        match (&mut level.map, section.get("route_budget")?) {
            (Some(map), Some(budget)) => map.route_budget = budget,
            (None, Some(_)) => {
                return Err(section
                    .at("route_budget")
                    .error("`route_budget` is for a map of tiles, and not a mesh"));
            }
            (_, None) => {}
        }
        let names = std::mem::take(&mut level.names);
        let ids = world.add_level(level).map_err(|error| {
            match error.setting().and_then(|key| section.node(key)) {
                Some(named) => named.error(error),
                None => node.error(error),
            }
        })?;
        self.named
            .extend(names.into_iter().map(|(name, place)| Named { name, id: Some(ids[place]) }));
        Ok(())
    }

    pub fn add_obstacles(
        &mut self,
        root: Section<'_>,
        placing: Placing<D>,
        world: &mut World<D>,
    ) -> Result<(), FileError> {
        let keys = [SHAPES.map(|keys| keys.0), SHAPES.map(|keys| keys.1)].concat();
        let mut taken = BTreeSet::from_iter(self.named.iter().map(|named| named.name.clone()));
        let (mut first, mut places) = (Vec::new(), Vec::new());
        for section in root.sections(
            "obstacle",
            &[&keys[..], &["name", "open_to", "team", "breach", "step"]].concat(),
        )? {
            let mut building = read_shape(section, placing)?
                .open_to(section.get::<Vec<u16>>("open_to")?.unwrap_or_default());
            (building.team, building.breach) = (section.get("team")?, section.get("breach")?);
            building.validate().map_err(|error| section.refused(error))?;
            let mut named = None;
            if let Some(name) = section.get::<&str>("name")? {
                let refuse = |cause| section.at("name").error(cause);
                if !taken.insert(check_decoded(name).map_err(refuse)?.into()) {
                    return Err(refuse(format!("another obstacle is named {} too", excerpt(name))));
                }
                named = Some(self.named.len());
                self.named.push(Named { name: name.into(), id: None });
            }
            if section.get("step")?.unwrap_or(0_u64) == 0 {
                first.push(building);
                places.push(named);
            } else {
                let named = named.map(|place| ObstacleId(place as u64));
                self.cues.push(cue(section, "step", Action::Build { building, named })?);
            }
        }
        let ids = world.add_obstacles(first).map_err(|error| root.at("obstacle").error(error))?;
        for (place, id) in places.into_iter().zip(ids) {
            place.into_iter().for_each(|place| self.named[place].id = Some(id));
        }
        Ok(())
    }

    pub fn read_edits(&mut self, root: Section<'_>, map: Option<&Map>) -> Result<(), FileError> {
        const ACTIONS: [&str; 4] = ["block", "clear", "remove", "gate"];
        let names = names(&self.named);
        for section in root.sections("edit", &[&ACTIONS[..], &["step", "open_to"]].concat())? {
            let key = section.one_of(&ACTIONS)?;
            section.forbid(if key == "gate" { &[] } else { &["open_to"] }, key)?;
            let named = || section.lookup(key, &names)?.ok_or_else(|| section.missing_name(key));
            let action = match key {
                "remove" => Action::Remove(named()?),
                "gate" => Action::Gate { named: named()?, open_to: section.require("open_to")? },
                _ => {
                    let [corner, opposite]: [[u32; 2]; 2] = section.require(key)?;
                    let map = map.ok_or_else(|| {
                        section
                            .at(key)
                            .error("an edit of tiles needs a `map` of tiles in `[world]`")
                    })?;
                    map.patch(corner, opposite).map_err(|error| section.at(key).error(error))?;
                    Action::Edit(
                        corner,
                        opposite,
                        if key == "block" { Terrain::WALL } else { Terrain::GROUND },
                    )
                }
            };
            self.cues.push(cue(section, key, action)?);
        }
        Ok(())
    }
}

fn cue<const D: usize>(
    section: Section<'_>,
    key: &str,
    action: Action<D>,
) -> Result<Cue<D>, FileError> {
    Ok(Cue {
        step: section.get("step")?.unwrap_or(0),
        group: None,
        action,
        source: section.at(key).place(),
    })
}

fn read_shape<const D: usize>(
    section: Section<'_>,
    placing: Placing<D>,
) -> Result<Obstacle<D>, FileError> {
    let key = section.one_of(&SHAPES.map(|keys| keys.0))?;
    let others = SHAPES.into_iter().filter(|keys| keys.0 != key).map(|keys| keys.1);
    section.forbid(&Vec::from_iter(others), key)?;
    let place = |key| section.require(key).map(|place| placing.place(place));
    let flat = Placing { origin: [placing.origin[0], placing.origin[1]], stretch: placing.stretch };
    let ring = |ring: Vec<[f64; 2]>| ring.into_iter().map(move |corner| flat.place(corner));
    Ok(match key {
        "centre" => {
            Obstacle::ball(place("centre")?, section.require::<f32>("radius")? * placing.stretch)
        }
        "min" => Obstacle::cuboid(place("min")?, place("max")?),
        _ if D != 2 => {
            return Err(section.at(key).error(format!("a `{key}` needs a world of 2 dimensions")));
        }
        "fence" => Obstacle::fence(ring(section.require(key)?)),
        _ => {
            let holes = section.get::<Vec<_>>("holes")?.unwrap_or_default();
            Obstacle::polygon_with_holes(ring(section.require(key)?), holes.into_iter().map(ring))
        }
    })
}
