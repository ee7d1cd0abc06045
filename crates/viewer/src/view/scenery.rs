//! What stands still: a grid, the world's edges, obstacles, goals and the map.

use eframe::egui::ColorImage;
use i_triangle::float::triangulatable::Triangulatable;
use throng::glam::{Vec3, vec3};
use throng::host::colours::{Rgb, WALL, of_building};
use throng::{Dim, Dimension, Map, Obstacle, ObstacleId, World};

use super::{Figure, Mark, Sight, Survey, colours};
use crate::space::{Bounds, solid, stops};

/// With more goals than this, their crosses would hide the crowd.
const MOST_GOALS: usize = 40;

/// The marks that lie under the crowd.
pub fn marks<const D: usize>(sight: Sight<'_, D>, survey: &Survey) -> Vec<Mark>
where
    Dim<D>: Dimension<D>,
{
    let world = sight.world;
    let edges = world.settings().size.map(|size| Bounds::new(Vec3::ZERO, solid(size)));
    let mut marks = match edges {
        _ if world.map().is_some() => Vec::new(),
        Some(_) if D == 2 => Vec::new(),
        Some(edges) => grid(edges),
        None if D == 2 => {
            let camera = sight.camera;
            grid(Bounds::new(camera.point_at(camera.size * 0.0), camera.point_at(camera.size)))
        }
        None => {
            let centre = survey.stage.centre();
            let floor = Bounds::new(centre, centre).grown(survey.radius);
            grid(Bounds { min: floor.min.with_z(survey.stage.min.z), ..floor })
        }
    };
    marks.extend(edges.map(|edges| Figure::Frame(edges).thin(colours::WALL)));
    marks
}

/// The marks of the obstacles, which are kept until those change.
#[derive(Default)]
pub struct Buildings {
    /// What they were made from: each obstacle's id and corners, and its colour.
    drawn: Vec<(ObstacleId, Bounds, Rgb)>,
    marks: Vec<Mark>,
}

impl Buildings {
    pub fn marks<const D: usize>(&mut self, world: &World<D>) -> &[Mark] {
        let colour_of = |id| world.building(id).map_or(WALL, of_building);
        let now = || world.obstacles().map(|(id, shape)| (id, extent(&shape), colour_of(id)));
        if !now().eq(self.drawn.iter().copied()) {
            self.drawn = now().collect();
            self.marks.clear();
            for (id, shape) in world.obstacles() {
                let colour = colours::of(colour_of(id));
                let fill = colour.gamma_multiply(if D == 2 { 1.0 } else { 0.6 });
                self.marks.extend(figures(&shape).into_iter().map(|figure| figure.thin(fill)));
            }
        }
        &self.marks
    }
}

fn figures<const D: usize>(obstacle: &Obstacle<D>) -> Vec<Figure> {
    let mut rings = match *obstacle {
        Obstacle::Ball { centre, radius, .. } => return vec![Figure::Ball(solid(centre), radius)],
        Obstacle::Cuboid { .. } => return vec![Figure::Block(extent(obstacle))],
        _ => obstacle.outlines(),
    };
    let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let mut figures =
        Vec::from_iter(edges.map(|(&from, &to)| Figure::Line(solid(from), solid(to))));
    if matches!(obstacle, Obstacle::Outside { .. }) {
        let Bounds { min, max } = extent(obstacle).grown(extent(obstacle).size().max_element());
        rings.push(vec![[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]]);
    }
    let mesh = rings.triangulate().to_triangulation::<u32>();
    let triangles = mesh.indices.as_chunks().0.iter();
    figures.extend(
        triangles.map(|corners| {
            Figure::Triangle(corners.map(|place| solid(mesh.points[place as usize])))
        }),
    );
    figures
}

/// The box round an obstacle.
pub fn extent<const D: usize>(obstacle: &Obstacle<D>) -> Bounds {
    let [min, max] = obstacle.bounds().map(solid);
    Bounds::new(min, max)
}

/// Lines at round numbers on the floor of a box. They show motion when the camera follows it.
fn grid(Bounds { min, max }: Bounds) -> Vec<Mark> {
    let span = (max - min).max_element();
    let decades = std::iter::successors(Some(1e-6_f32), |step| Some(step * 10.0)).take(30);
    let mut steps = decades.flat_map(|step| [step, 2.0 * step, 5.0 * step]);
    let Some(step) = steps.find(|step| step * 24.0 > span) else { return Vec::new() };
    let ticks = |axis: usize| {
        let ticks = (0..25).map(move |place| ((min[axis] / step).ceil() + place as f32) * step);
        ticks.filter(move |&tick| tick <= max[axis])
    };
    let across = ticks(0).map(|x| Figure::Line(min.with_x(x), vec3(x, max.y, min.z)));
    let along = ticks(1).map(|y| Figure::Line(min.with_y(y), vec3(max.x, y, min.z)));
    across.chain(along).map(|line| line.thin(colours::GRID)).collect()
}

/// A cross at each place that units are making for, if there are few.
pub fn goals<const D: usize>(world: &World<D>) -> Vec<Mark>
where
    Dim<D>: Dimension<D>,
{
    let mut goals = Vec::new();
    let agents = world.agents().step_by((world.len() / 2000) | 1);
    for goal in agents.filter_map(|agent| stops(agent).pop()) {
        if !goals.contains(&goal) {
            goals.push(goal);
        }
        if goals.len() > MOST_GOALS {
            return Vec::new();
        }
    }
    goals.into_iter().map(|goal| Figure::Cross(goal).thin(colours::PLAIN)).collect()
}

/// One pixel a tile, with the top row first.
pub fn map_image(map: &Map) -> ColorImage {
    let [columns, rows] = map.size();
    let from_top = (0..rows).map(|row| if map.top_down { row } else { rows - 1 - row });
    let tiles = from_top.flat_map(|row| (0..columns).map(move |column| [column, row]));
    let pixels = tiles.map(|tile| colours::of_terrain(map.get(tile))).collect();
    ColorImage::new([columns as usize, rows as usize], pixels)
}
