//! Maps and obstacles.

use pyo3::prelude::*;
use pyo3::types::PyMapping;
use throng::{Building, Map, Obstacle, Terrain};

use super::arrays::Array;
use super::{Any, FromPython, ToPython, field};
use crate::failure::{Failure, Result};

impl FromPython for Terrain {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        u8::from_python(value).map(Self)
    }
}

/// Reads a dict whose keys are terrains.
pub fn by_terrain<T: FromPython>(value: &Any<'_>) -> Result<Vec<(Terrain, T)>> {
    let table = value.cast::<PyMapping>().map_err(|_| Failure::wrong_type("a dict", value))?;
    let entry = |key| Ok((Terrain::from_python(&key)?, T::from_python(&table.get_item(key)?)?));
    table.keys()?.into_iter().map(entry).collect()
}

/// A tile's column and row.
impl FromPython for [u32; 2] {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        let array = Array::<u32>::from_python(value)?;
        match (&array.shape[..], &array.values[..]) {
            ([2], &[column, row]) => Ok([column, row]),
            _ => Err(array.wrong_shape("a column and a row")),
        }
    }
}

impl FromPython for Map {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        expect_class!(value, "Map");
        let py = value.py();
        let map = of_tiles(&field(value, "tiles")?).map_err(|fault| fault.about(py, "tiles"))?;
        let opaque = by_terrain(&value.getattr("opaque")?);
        let opaque = opaque.map_err(|failure| failure.about(py, "opaque"))?.into_iter();
        Ok(opaque
            .fold(map, |map, (terrain, opaque)| map.opaque(terrain, opaque))
            .tile_size(field(value, "tile_size")?)
            .route_budget(field(value, "route_budget")?)
            .route_memory(field(value, "route_memory")?)
            .top_down(field(value, "top_down")?))
    }
}

/// For a map that has been read from a file, whose other settings are the defaults.
impl ToPython for Map {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        Ok(record!(py, "Map" {
            tiles: tiles(py, self)?,
            tile_size: self.tile_size.to_python(py)?,
            top_down: self.top_down,
        }))
    }
}

fn of_tiles(tiles: &Array<u8>) -> Result<Map> {
    let [rows, columns] = tiles.shape[..] else {
        return Err(tiles.wrong_shape("shape (rows, columns)"));
    };
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    let mut map = Map::new(side(columns), side(rows))?;
    for (row, line) in (0..).zip(tiles.values.chunks(columns)) {
        let mut column = 0;
        for run in line.chunk_by(u8::eq) {
            let end = column + side(run.len());
            map.fill([column, row], [end - 1, row], Terrain(run[0]))?;
            column = end;
        }
    }
    Ok(map)
}

/// The terrain at each `[row, column]`.
pub fn tiles<'py>(py: Python<'py>, map: &Map) -> Result<Any<'py>> {
    let [columns, rows] = map.size();
    let tiles = (0..rows).flat_map(|row| (0..columns).filter_map(move |x| map.get([x, row])));
    let values = tiles.map(|terrain| terrain.0).collect();
    Array { shape: vec![rows as usize, columns as usize], values }.into_numpy(py)
}

/// The items of anything that Python can loop over.
pub struct Each<T>(pub Vec<T>);

impl<T: FromPython> FromPython for Each<T> {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        let items = value.try_iter().map_err(|_| Failure::wrong_type("a sequence", value))?;
        items.map(|item| T::from_python(&item?)).collect::<Result<_>>().map(Self)
    }
}

impl<const D: usize> FromPython for Building<D> {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        let point = |name| field::<[f32; D]>(value, name);
        let points = |name| field::<Vec<[f32; 2]>>(value, name);
        let shape = if is_a!(value, "Ball") {
            Obstacle::ball(point("centre")?, field(value, "radius")?)
        } else if is_a!(value, "Cuboid") {
            Obstacle::cuboid(point("min")?, point("max")?)
        } else if is_a!(value, "Polygon") {
            let Each::<Vec<[f32; 2]>>(holes) = field(value, "holes")?;
            Obstacle::polygon_with_holes(points("corners")?, holes)
        } else if is_a!(value, "Fence") {
            Obstacle::fence(points("points")?)
        } else if is_a!(value, "Outside") {
            let Each::<Each<u32>>(polygons) = field(value, "polygons")?;
            Obstacle::outside(&points("vertices")?, polygons.into_iter().map(|corners| corners.0))?
        } else {
            return Err(Failure::wrong_type("an obstacle, such as a throng.Ball", value));
        };
        let mut building = shape.open_to(field::<Each<u16>>(value, "open_to")?.0);
        (building.team, building.breach) = (field(value, "team")?, field(value, "breach")?);
        Ok(building)
    }
}

impl<T: ToPython> ToPython for Each<T> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        self.0.to_python(py)
    }
}

impl<const D: usize> ToPython for Building<D> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let Building { open_to, team, breach, .. } = self;
        Ok(match &self.shape {
            Obstacle::Ball { centre, radius, .. } => {
                variant!(py, "Ball", centre, radius, open_to, team, breach)
            }
            Obstacle::Cuboid { min, max, .. } => {
                variant!(py, "Cuboid", min, max, open_to, team, breach)
            }
            Obstacle::Fence { points, .. } => variant!(py, "Fence", points, open_to, team, breach),
            Obstacle::Polygon { rings, .. } => {
                let (corners, holes) =
                    (&rings[0], Vec::from_iter(rings[1..].iter().cloned().map(Each)));
                variant!(py, "Polygon", corners, holes, open_to, team, breach)
            }
            Obstacle::Outside { polygons: rings, .. } => {
                let (vertices, mut places) = (rings.concat(), 0_usize..);
                let polygons =
                    rings.iter().map(|ring| Each(places.by_ref().take(ring.len()).collect()));
                let polygons = Vec::from_iter(polygons);
                variant!(py, "Outside", vertices, polygons, open_to, team, breach)
            }
            _ => variant!(py, "Obstacle", open_to, team, breach),
        })
    }
}
