//! The map of the cost, as SVG: the level, the cells over it, axes and a colour bar.

use std::f32::consts::FRAC_PI_2;

use base64::Engine;
use throng::World;
use throng::formats::{Painter, Style};
use throng::profiler::{CostMap, brief};

use crate::axis::{Axis, label};

/// The longer side of the map, and the room to its left, above it and to its right.
const SIDE: f64 = 560.0;
const LEFT: f64 = 96.0;
const TOP: f64 = 14.0;
const RIGHT: f64 = 28.0;

/// From the cheapest cell to the dearest. They grow lighter all the way, so they can be read in grey.
const HEAT: [[f64; 3]; 5] = [
    [70.0, 30.0, 130.0],
    [160.0, 45.0, 125.0],
    [230.0, 85.0, 80.0],
    [253.0, 165.0, 70.0],
    [252.0, 250.0, 180.0],
];

fn colour(heat: f64) -> String {
    let place = heat.clamp(0.0, 0.999) * (HEAT.len() - 1) as f64;
    let (from, to) = (HEAT[place as usize], HEAT[place as usize + 1]);
    let [red, green, blue] =
        [0, 1, 2].map(|part| (from[part] + place.fract() * (to[part] - from[part])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn figure<const D: usize>(map: &CostMap, world: &World<D>) -> String {
    let counts = [map.ms[0].len(), map.ms.len()].map(|cells| cells as f64);
    let pitch = SIDE / counts[0].max(counts[1]);
    let [width, height] = counts.map(|cells| cells * pitch);
    let axes = [0, 1]
        .map(|axis| Axis::linear(map.origin[axis], map.origin[axis] + counts[axis] * map.cell));
    // As in pictures, a map that was drawn from the top down is shown so.
    let is_top_down = world.map().is_some_and(|map| map.top_down);
    let down = |part: f64| height * if is_top_down { part } else { 1.0 - part };

    let most = map.ms.iter().flatten().copied().fold(1e-12, f64::max);
    let mut parts = Vec::from_iter(level(world, axes, [width, height]));
    for (row, cells) in map.ms.iter().enumerate() {
        let y = down((row as f64 + 0.5) / counts[1]) - 0.5 * pitch;
        for (column, &ms) in cells.iter().enumerate().filter(|(_, ms)| **ms > 0.0) {
            parts.push(format!(
                "<rect x='{:.2}' y='{y:.2}' width='{pitch:.2}' height='{pitch:.2}' fill='{}' opacity='.8' \
                 shape-rendering='crispEdges'><title>{} µs</title></rect>",
                column as f64 * pitch,
                colour(ms / most),
                brief(ms * 1e3)
            ));
        }
    }
    parts.push(ticks_below(axes[0], width, height, "x"));
    for tick in axes[1].ticks((height / 70.0) as usize + 1) {
        let y = down(axes[1].part(tick));
        let text =
            format!("<text x='-9' y='{y:.1}' dy='.35em' text-anchor='end'>{}</text>", label(tick));
        parts.push(format!("<path d='M0 {y:.1}h-6' stroke='#444'/>{text}"));
    }
    parts.push(format!("<text x='{}' y='{}' dy='.35em'>y</text>", -LEFT, 0.5 * height));
    parts.push(colour_bar(most * 1e3, height + 72.0));
    format!(
        "<svg role='img' aria-label='A map of the cost' viewBox='{} {} {} {}'>{}</svg>",
        -LEFT,
        -TOP,
        LEFT + SIDE + RIGHT,
        TOP + height + 156.0,
        parts.concat()
    )
}

/// The level from above, as an embedded picture.
fn level<const D: usize>(world: &World<D>, axes: [Axis; 2], size: [f64; 2]) -> Option<String> {
    let origin = world.settings().origin;
    let corner = |end: fn(Axis) -> f64| [0, 1].map(|axis| (end(axes[axis]) - origin[axis]) as f32);
    let view = [corner(|axis| axis.low), corner(|axis| axis.high)];
    let style = Style::new()
        .view(view)
        .camera([FRAC_PI_2; 2])
        .size(size.map(|side| (2.0 * side).round() as u32));
    let mut png = Vec::new();
    Painter::new(style).ok()?.paint_level(world).write_png(&mut png).ok()?;
    let png = base64::engine::general_purpose::STANDARD.encode(png);
    Some(format!(
        "<image width='{}' height='{}' href='data:image/png;base64,{png}'/>",
        size[0], size[1]
    ))
}

/// The ticks and the `name` of an axis that runs along at `y`.
fn ticks_below(axis: Axis, width: f64, y: f64, name: &str) -> String {
    let ticks = axis.ticks((width / 100.0) as usize + 1).into_iter().map(|tick| {
        let x = width * axis.part(tick);
        let text = format!(
            "<text x='{x:.1}' y='{y}' dy='1.3em' text-anchor='middle'>{}</text>",
            label(tick)
        );
        format!("<path d='M{x:.1} {y}v6' stroke='#444'/>{text}")
    });
    let name =
        format!("<text x='{}' y='{y}' dy='2.5em' text-anchor='middle'>{name}</text>", 0.5 * width);
    ticks.chain([name]).collect()
}

fn colour_bar(most: f64, y: f64) -> String {
    const SHADES: usize = 56;
    const HEIGHT: f64 = 16.0;
    let width = SIDE / SHADES as f64;
    let shades = (0..SHADES).map(|shade| {
        let (x, fill) = (shade as f64 * width, colour((shade as f64 + 0.5) / SHADES as f64));
        format!("<rect x='{x}' y='{y}' width='{width}' height='{HEIGHT}' fill='{fill}' shape-rendering='crispEdges'/>")
    });
    shades
        .chain([ticks_below(Axis::linear(0.0, most), SIDE, y + HEIGHT, "µs a step in each cell")])
        .collect()
}
