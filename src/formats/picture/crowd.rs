//! Drawing the agents: one shape each, or their density and direction where they are too small.

use glam::{Vec2, Vec3};
use tiny_skia::PathBuilder;

use super::lens::Lens;
use super::{Picture, path_through, solid};
use crate::World;
use crate::host::colours::{BACKGROUND, Palette, Rgb};

/// Below this half-length in pixels, an agent is no longer drawn as a shape.
const SMALLEST: f32 = 0.9;

struct Mark {
    pixel: Vec2,
    direction: Vec2,
    /// Of its body, in pixels.
    radius: f32,
    colour: Rgb,
    farness: f32,
    /// Whether there are so few of its kind that it should stand out.
    rare: bool,
}

pub(super) fn draw<const D: usize>(
    picture: &mut Picture,
    lens: &Lens,
    palette: &Palette,
    world: &World<D>,
) {
    let mut counts = vec![0; world.kinds().len()];
    world.agents().for_each(|agent| counts[agent.kind().index()] += 1);
    let mark = |agent: crate::Agent<'_, D>| {
        let [position, _, direction] = agent.vectors().map(|vector| solid(vector.0));
        let (pixel, radius) = (lens.pixel(position), agent.radius() * lens.scale);
        let (farness, rare) = (
            if D == 2 { 0.0 } else { lens.farness(position) },
            counts[agent.kind().index()] * 100 < world.len(),
        );
        lens.shows(pixel, radius + 8.0).then(|| Mark {
            pixel,
            direction: lens.direction(direction),
            radius,
            colour: palette.of(&agent.instance(1.0)),
            farness,
            rare,
        })
    };
    let mut marks: Vec<Mark> = world.agents().filter_map(mark).collect();

    // An agent without a body is drawn in proportion to the room that each has.
    let [width, height] = picture.size();
    let room = ((width * height) as f32 / marks.len().max(1) as f32).sqrt();
    let usual = (0.3 * room).min(8.0);
    let size = |mark: &Mark| match mark.radius {
        0.0 if mark.rare => (2.5 * usual).clamp(5.0, 12.0),
        0.0 => usual * if D == 2 { 1.0 } else { 1.25 - 0.7 * mark.farness },
        radius => radius.max(usual.min(1.1)),
    };
    let dust: Vec<Mark> = marks
        .extract_if(.., |mark| usual < SMALLEST && mark.radius < SMALLEST && !mark.rare)
        .collect();
    draw_density(picture, &dust, room);

    marks.sort_by(|a, b| a.rare.cmp(&b.rare).then(b.farness.total_cmp(&a.farness)));
    for mark in &marks {
        let (size, colour) = (size(mark), mark.colour.lerp(BACKGROUND, 0.75 * mark.farness));
        let along = mark.direction.normalize_or(Vec2::X);
        let arrow = |size: f32| {
            let (tip, wing) =
                (along * size * mark.direction.length().max(0.5), along.perp() * size * 0.6);
            path_through(
                [tip, wing - tip * 0.8, tip * -0.4, -wing - tip * 0.8]
                    .map(|corner| mark.pixel + corner),
            )
        };
        if mark.radius == 0.0 {
            picture.fill(arrow(size), colour, 1.0);
        } else {
            picture.fill(PathBuilder::from_circle(mark.pixel.x, mark.pixel.y, size), colour, 1.0);
            picture.fill(arrow(size * 0.65).filter(|_| size > 3.0), BACKGROUND, 0.7);
        }
    }
}

/// Brightness shows how many are there, and the colour is their mean.
fn draw_density(picture: &mut Picture, marks: &[Mark], room: f32) {
    if marks.is_empty() {
        return;
    }
    let [width, height] = picture.size().map(|side| side as usize);
    // Cells hold a few agents each, and blending between them hides their edges.
    let cell = (1.5 * room).max(1.0);
    let across = (width as f32 / cell) as usize + 3;
    let mut cells = vec![(Vec3::ZERO, 0.0); across * ((height as f32 / cell) as usize + 3)];
    let nearest = |pixel: Vec2| {
        let at = pixel / cell;
        let (first, part) = (at.y as usize * across + at.x as usize, at - at.floor());
        [
            (first, (1.0 - part.x) * (1.0 - part.y)),
            (first + 1, part.x * (1.0 - part.y)),
            (first + across, (1.0 - part.x) * part.y),
            (first + across + 1, part.x * part.y),
        ]
    };
    for mark in marks.iter().filter(|mark| {
        mark.pixel.min_element() >= 0.0
            && mark.pixel.x < width as f32
            && mark.pixel.y < height as f32
    }) {
        for (place, weight) in
            nearest(mark.pixel).map(|(place, weight)| (place, weight * (1.0 - 0.9 * mark.farness)))
        {
            cells[place] = (cells[place].0 + mark.colour * weight, cells[place].1 + weight);
        }
    }
    let (sum, squares) = cells.iter().fold((0.0, 0.0), |(sum, squares), &(_, count)| {
        (sum + f64::from(count), squares + f64::from(count * count))
    });
    let typical = (squares / sum.max(1e-9)) as f32;
    for pixel in 0..width * height {
        let centre = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5;
        let (colour, count) =
            nearest(centre).iter().fold((Vec3::ZERO, 0.0), |sum, &(place, weight)| {
                (sum.0 + cells[place].0 * weight, sum.1 + cells[place].1 * weight)
            });
        if count > 0.0 {
            let under =
                Vec3::from([0, 1, 2].map(|part| f32::from(picture.rgba()[4 * pixel + part])));
            picture.set(pixel, under.lerp(colour / count, count / (count + 0.5 * typical)));
        }
    }
}
