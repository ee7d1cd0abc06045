//! A level from one of Godot's nodes.

use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{NavigationRegion2D, NavigationRegion3D, TileData, TileMapLayer, TileSet};
use godot::prelude::*;
use throng::{Map, Terrain};

use crate::failure::Result;
use crate::islands::ground_of;
use crate::space::{HostVector, to_engine};
use crate::tables::terrain;

/// In the engine's axes, and measured from the crowd node.
pub enum Level {
    Tiles {
        corner: [f32; 2],
        map: Map,
    },
    /// The open ground, as polygons.
    Ground(Vec<Vec<[f32; 2]>>),
}

impl Level {
    pub fn of(level: Gd<Node>, crowd: Gd<Node>) -> Result<Self> {
        if !level.is_inside_tree() || !crowd.is_inside_tree() {
            return Err(
                "the crowd and its `level` must be in the scene tree before it starts".into()
            );
        }
        let wanted = "`level` must be a TileMapLayer or a NavigationRegion2D for a ThrongCrowd2D, \
                      and a NavigationRegion3D for a ThrongCrowd3D";
        let Ok(crowd) = crowd.clone().try_cast::<Node2D>() else {
            let region = level.try_cast::<NavigationRegion3D>().map_err(|_| wanted)?;
            let to_crowd = crowd.cast::<Node3D>().get_global_transform().affine_inverse()
                * region.get_global_transform();
            let mesh = region.get_navigation_mesh().ok_or(UNBAKED)?;
            let polygons = (0..mesh.get_polygon_count()).map(|place| mesh.get_polygon(place));
            let polygons = corners(mesh.get_vertices().as_slice(), polygons)?;
            return Ok(of_polygons(ground_of(polygons), |corner| to_crowd * corner));
        };
        let level = level.try_cast::<Node2D>().map_err(|_| wanted)?;
        let to_crowd = crowd.get_global_transform().affine_inverse() * level.get_global_transform();
        match level.try_cast::<TileMapLayer>() {
            Ok(layer) => of_tiles(&layer, to_crowd),
            Err(level) => {
                let region = level.try_cast::<NavigationRegion2D>().map_err(|_| wanted)?;
                let mesh = region.get_navigation_polygon().ok_or(UNBAKED)?;
                let polygons = (0..mesh.get_polygon_count()).map(|place| mesh.get_polygon(place));
                let polygons = corners(mesh.get_vertices().as_slice(), polygons)?;
                Ok(of_polygons(polygons, |corner| to_crowd * corner))
            }
        }
    }

    /// Where the world's origin must be.
    pub fn origin(&self) -> Option<[f32; 2]> {
        match *self {
            Self::Tiles { corner, .. } => Some(corner),
            Self::Ground(_) => None,
        }
    }
}

const UNBAKED: &str = "the navigation region has no polygons: draw its outline, and bake it";

fn corners<V: Copy>(
    vertices: &[V],
    polygons: impl Iterator<Item = PackedInt32Array>,
) -> Result<Vec<Vec<V>>> {
    let corner = |&place: &i32| vertices.get(place as usize).copied();
    let polygons = polygons.map(|places| places.as_slice().iter().map(corner).collect());
    Ok(polygons.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).ok_or(UNBAKED)?)
}

fn of_polygons<V: HostVector>(polygons: Vec<Vec<V>>, to_crowd: impl Fn(V) -> V) -> Level {
    let flat = |corners: Vec<V>| corners.into_iter().map(|it| to_engine(to_crowd(it))).collect();
    Level::Ground(polygons.into_iter().map(flat).collect())
}

/// Tiles that are squares along the crowd's axes make a map. Others make polygons, with no terrains.
fn of_tiles(layer: &Gd<TileMapLayer>, to_crowd: Transform2D) -> Result<Level> {
    let (set, used) = (layer.get_tile_set(), layer.get_used_rect());
    let set = set.filter(|_| used.has_area()).ok_or("the TileMapLayer has no tiles")?;
    let mut map = Map::new(used.size.x as u32, used.size.y as u32)?;
    let (size, mut polygons) = (set.get_tile_size().to_vector2(), Vec::new());
    let corner =
        |cell, part: Vector2| to_engine(to_crowd * (layer.map_to_local(cell) + part * size));
    let [across, down] = [to_crowd.a * size.x, to_crowd.b * size.y];
    let is_map = set.get_tile_shape() == TileShape::SQUARE
        && across.x > 0.0
        && (across, down) == (Vector2::RIGHT * across.x, Vector2::DOWN * across.x);
    let outline = outline_of(&set);
    for row in 0..used.size.y {
        for column in 0..used.size.x {
            let cell = used.position + Vector2i::new(column, row);
            let terrain = terrain_of(&set, layer.get_cell_tile_data(cell))?;
            let tile = [column as u32, row as u32];
            map.fill(tile, tile, terrain)?;
            if !is_map && throng::Class::ground().cost_of(terrain).is_some() {
                polygons.push(outline.iter().map(|&part| corner(cell, part)).collect());
            }
        }
    }
    if !is_map {
        return Ok(Level::Ground(polygons));
    }
    let corner = corner(used.position, Vector2::splat(-0.5));
    Ok(Level::Tiles { corner, map: map.tile_size(across.x) })
}

/// A tile's corners, from its centre and as parts of its size.
fn outline_of(set: &TileSet) -> Vec<Vector2> {
    let half: &[[f32; 2]] = match set.get_tile_shape() {
        TileShape::ISOMETRIC => &[[0.0, -0.5], [0.5, 0.0]],
        TileShape::HEXAGON => &[[0.0, -0.5], [0.5, -0.25], [0.5, 0.25]],
        _ => &[[0.5, -0.5], [0.5, 0.5]],
    };
    let is_turned = set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    let half =
        half.iter().map(|&[x, y]| Vector2::from_array(if is_turned { [y, x] } else { [x, y] }));
    half.clone().chain(half.map(|corner| -corner)).collect()
}

/// A tile is what its `terrain` says. Without one, it is as open as it is to Godot's navigation or,
/// if the tile set has none, to its physics.
fn terrain_of(set: &TileSet, tile: Option<Gd<TileData>>) -> Result<Terrain> {
    let Some(tile) = tile else {
        return Ok(if set.get_navigation_layers_count() > 0 {
            Terrain::VOID
        } else {
            Terrain::GROUND
        });
    };
    if set.get_custom_data_layer_by_name("terrain") >= 0 {
        let letter = tile.get_custom_data("terrain").try_to::<String>().unwrap_or_default();
        if !letter.is_empty() {
            return terrain(&letter);
        }
    }
    let is_open = match set.get_navigation_layers_count() {
        0 => {
            (0..set.get_physics_layers_count()).all(|it| tile.get_collision_polygons_count(it) == 0)
        }
        layers => (0..layers).any(|it| tile.get_navigation_polygon(it).is_some()),
    };
    Ok(if is_open { Terrain::GROUND } else { Terrain::WALL })
}
