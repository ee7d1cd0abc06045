//! What colour each thing is. The agents and the ground have the colours of `--render`.

use eframe::egui::Color32;
use throng::Terrain;
use throng::glam::{Vec2, vec2};

const fn rgb(code: u32) -> Color32 {
    let [_, red, green, blue] = code.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub const BACKGROUND: Color32 = rgb(0x0d111a);
pub const PANEL: Color32 = rgb(0x161b27);
pub const GRID: Color32 = rgb(0x1a2130);
pub const WALL: Color32 = rgb(0x4a5262);
pub const PLAIN: Color32 = rgb(0xebebeb);
pub const SELECTED: Color32 = rgb(0x78ff8c);
pub const HOSTILE: Color32 = rgb(0xff5064);
pub const ROUTE: Color32 = rgb(0xf0e442);

/// For kinds, teams, rules and passes.
pub fn distinct(place: usize) -> Color32 {
    const CODES: [u32; 8] =
        [0x56b4e9, 0xff8040, 0x40d090, 0xf0e442, 0xe080c8, 0xa090ff, 0xebebeb, 0xff5064];
    rgb(CODES[place % CODES.len()])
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

/// A wheel of even brightness, on which the mean of colours is the colour of the mean heading.
pub fn of_heading(heading: Vec2) -> Color32 {
    let [red, green, blue] = [Vec2::X, vec2(-0.5, 0.866), vec2(-0.5, -0.866)]
        .map(|spoke| (heading.dot(spoke) * 90.0 + 165.0) as u8);
    Color32::from_rgb(red, green, blue)
}

pub fn of_terrain(terrain: Option<Terrain>) -> Color32 {
    match terrain {
        Some(Terrain::GROUND | Terrain::GRASS) => BACKGROUND,
        Some(Terrain::SWAMP) => rgb(0x2c2a1c),
        Some(Terrain::WATER) => rgb(0x18345c),
        Some(Terrain::TREES) => rgb(0x244a34),
        _ => WALL,
    }
}
