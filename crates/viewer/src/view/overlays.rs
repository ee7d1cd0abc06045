//! Views into the engine's workings.

use throng::glam::{Vec2, Vec3};
use throng::{Dim, Dimension};

use super::{Figure, Mark, Sight, colours};
use crate::space::{Bounds, solid};

/// The most of each that are drawn. Of more in view, those nearest the focus are kept.
const MOST_TILES: [usize; 2] = [8000, 400];
const MOST_BODIES: usize = 2500;

/// A cost below this would not show.
const FAINTEST_COST: f32 = 0.1;

/// The least screen points between the arrows of a flow field.
const ARROW_SPACING: f32 = 18.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Tiles,
    FlowFields,
    Contacts,
    Sleepers,
    Trails,
    CrowdCosts,
}

impl Overlay {
    pub const ALL: [Self; 6] = [
        Self::Tiles,
        Self::FlowFields,
        Self::Contacts,
        Self::Sleepers,
        Self::Trails,
        Self::CrowdCosts,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::FlowFields => "flow fields",
            Self::Contacts => "contacts",
            Self::Sleepers => "sleepers",
            Self::Trails => "trails",
            Self::CrowdCosts => "crowd costs",
        }
    }
}

impl<const D: usize> Sight<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// The box of each of the tree's tiles.
    pub fn tiles(self, focus: Vec3) -> Vec<Mark> {
        let columns = self.world.columns();
        let Some(tile_len) = columns.tile_len() else { return Vec::new() };
        let (axes, rows) = (columns.positions(), self.world.len());
        let position = |row: usize| solid(axes.map(|axis| axis[row]));
        let tiles = (0..rows).step_by(tile_len).filter_map(|first| {
            let rows = first..(first + tile_len).min(rows);
            Bounds::of(rows.map(|row| self.beside(position(first), position(row))))
        });
        let tiles = tiles.filter(|tile| self.camera.shows(tile.centre(), tile.size().length()));
        let tiles = nearest(tiles.collect(), MOST_TILES[D - 2], |tile| tile.centre() - focus);
        let colour = colours::PLAIN.gamma_multiply(0.35);
        tiles.into_iter().map(|tile| Figure::Frame(tile).thin(colour)).collect()
    }

    /// What the crowd costs those whose goal is nearest the focus. The dearer, the stronger.
    pub fn crowd_costs(self, focus: Vec3) -> Vec<Mark> {
        let Some(world) = self.world.flat() else { return Vec::new() };
        let distance = |goal: &Vec2| goal.distance(focus.truncate());
        let goals = world.crowd_costs().map(|square| square.goal);
        let goal = goals.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let squares = world.crowd_costs().filter(|square| {
            Some(square.goal) == goal
                && square.cost > FAINTEST_COST
                && self.camera.shows(square.centre.extend(0.0), square.side)
        });
        let mark = |square: throng::CrowdCost| {
            let [low, high] =
                [-0.5, 0.5].map(|half| (square.centre + half * square.side).extend(0.0));
            let strength = 0.6 * square.cost / (square.cost + 3.0);
            Figure::Block(Bounds::new(low, high)).thin(colours::HOSTILE.gamma_multiply(strength))
        };
        squares.map(mark).collect()
    }

    /// A ring on the goal of each flow field, and the arrows of the one nearest the focus.
    pub fn flow_fields(self, focus: Vec3) -> Vec<Mark> {
        let Some((world, map)) = self.world.flat().zip(self.world.map()) else { return Vec::new() };
        let rings = world.flow_fields().map(|field| Figure::Ring(field.goal().extend(0.0), 0.0));
        let mut marks: Vec<Mark> = rings.map(|ring| ring.thin(colours::ROUTE)).collect();
        let distance = |goal: Vec2| goal.distance(focus.truncate());
        let fields = world.flow_fields();
        let Some(field) = fields.min_by(|a, b| distance(a.goal()).total_cmp(&distance(b.goal())))
        else {
            return marks;
        };
        marks.push(
            Figure::Ring(field.goal().extend(0.0), 10.0 / self.camera.scale).bold(colours::ROUTE),
        );

        let stride = (ARROW_SPACING / (map.tile_size * self.camera.scale)).ceil().max(1.0);
        let corners = [Vec2::ZERO, self.camera.size].map(|corner| self.camera.point_at(corner));
        let view = Bounds::new(corners[0] / map.tile_size, corners[1] / map.tile_size);
        // Counted from the map's edge, the arrows stay on their tiles as the view pans.
        let lines = |axis: usize| {
            let first = ((view.min[axis] / stride).floor() * stride) as u32;
            (first..map.size()[axis].min(view.max[axis].ceil() as u32)).step_by(stride as usize)
        };
        for tile in lines(1).flat_map(|row| lines(0).map(move |column| [column, row])) {
            let Some(direction) = field.direction(tile) else { continue };
            let (middle, half) = (map.centre_of(tile), direction * (0.35 * stride * map.tile_size));
            let arrow = Figure::Arrow((middle - half).extend(0.0), (middle + half).extend(0.0));
            marks.push(arrow.thin(colours::of_heading(direction).gamma_multiply(0.5)));
        }
        marks
    }

    /// A line between the centres of each two bodies that touch, and a red one if they overlap.
    pub fn contacts(self, focus: Vec3) -> Vec<Mark> {
        let world = self.world;
        let bodies = world.agents().filter(|&agent| {
            agent.radius() > 0.0 && self.camera.shows(self.place(agent), agent.radius())
        });
        let mut bodies = nearest(bodies.collect(), MOST_BODIES, |&body| self.place(body) - focus);
        bodies.sort_unstable_by_key(|body| body.id());
        let mut marks = Vec::new();
        for &body in &bodies {
            // The larger of a pair draws its line.
            let is_drawn = |id| {
                let place = bodies.binary_search_by_key(&id, |other| other.id());
                place.is_ok_and(|place| (bodies[place].radius(), id) > (body.radius(), body.id()))
            };
            for near in
                world.touching(body.id()).into_iter().flatten().filter(|near| !is_drawn(near.id))
            {
                let Ok(other) = world.agent(near.id) else { continue };
                let from = self.place(body);
                let line = Figure::Line(from, self.beside(from, self.place(other)));
                let overlaps = near.distance < body.radius() + other.radius();
                marks.push(if overlaps {
                    line.bold(colours::HOSTILE)
                } else {
                    line.thin(colours::PLAIN)
                });
            }
        }
        marks
    }
}

/// The `most` items with the shortest offsets.
fn nearest<T>(mut items: Vec<T>, most: usize, offset: impl Fn(&T) -> Vec3) -> Vec<T> {
    if items.len() > most {
        let squared = |item: &T| offset(item).length_squared();
        items.select_nth_unstable_by(most, |a, b| squared(a).total_cmp(&squared(b)));
        items.truncate(most);
    }
    items
}
