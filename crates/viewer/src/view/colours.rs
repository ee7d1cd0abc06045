//! What colour each thing is. The agents and the ground have the colours of `--render`.

use eframe::egui::Color32;
use throng::Terrain;
use throng::glam::Vec2;
use throng::host::colours::{self as engine, Rgb};

const fn rgb(code: u32) -> Color32 {
    let [_, red, green, blue] = code.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// One of the library's colours.
pub const fn of(colour: Rgb) -> Color32 {
    Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
}

pub const BACKGROUND: Color32 = of(engine::BACKGROUND);
pub const PANEL: Color32 = rgb(0x161b27);
pub const GRID: Color32 = rgb(0x1a2130);
pub const WALL: Color32 = of(engine::WALL);
pub const PLAIN: Color32 = rgb(0xebebeb);
pub const SELECTED: Color32 = rgb(0x78ff8c);
pub const HOSTILE: Color32 = rgb(0xff5064);
pub const ROUTE: Color32 = rgb(0xf0e442);

/// For kinds, teams, rules and passes.
pub fn distinct(place: usize) -> Color32 {
    of(engine::distinct(place))
}

/// It goes by the name, since a rule that asks for nothing is left out of an agent's list.
pub fn of_rule(rule: &str) -> Color32 {
    match rule {
        "cohesion" => distinct(0),
        "separation" => distinct(1),
        "alignment" => distinct(2),
        "goal" => distinct(3),
        "cruise_speed" => distinct(4),
        "wander" => distinct(5),
        "flee" | "pursue" => HOSTILE,
        _ => PLAIN,
    }
}

pub fn of_heading(heading: Vec2) -> Color32 {
    of(engine::of_heading(heading))
}

pub fn of_terrain(terrain: Option<Terrain>) -> Color32 {
    terrain.map_or(WALL, |terrain| of(engine::of_terrain(terrain)))
}
