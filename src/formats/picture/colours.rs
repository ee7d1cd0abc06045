//! What colour each thing is.

use glam::{Vec2, Vec3};

use crate::{Agent, World};

/// Red, green and blue, from 0 to 255.
pub(super) type Rgb = Vec3;

pub(super) const BACKGROUND: Rgb = Vec3::new(13.0, 17.0, 26.0);
pub(super) const WALL: Rgb = Vec3::new(74.0, 82.0, 98.0);
pub(super) const WATER: Rgb = Vec3::new(24.0, 52.0, 92.0);
pub(super) const TREES: Rgb = Vec3::new(36.0, 74.0, 52.0);
pub(super) const SWAMP: Rgb = Vec3::new(44.0, 42.0, 28.0);

/// For kinds and teams.
pub(super) const DISTINCT: [Rgb; 8] = [
    Vec3::new(86.0, 180.0, 233.0),
    Vec3::new(255.0, 128.0, 64.0),
    Vec3::new(64.0, 208.0, 144.0),
    Vec3::new(240.0, 228.0, 66.0),
    Vec3::new(224.0, 128.0, 200.0),
    Vec3::new(160.0, 144.0, 255.0),
    Vec3::new(235.0, 235.0, 235.0),
    Vec3::new(255.0, 80.0, 100.0),
];

/// What an agent's colour shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Colouring {
    /// Its team if there are several, or else its kind if there are several, or else its heading.
    #[default]
    Auto,
    /// Its kind.
    Kind,
    /// Its team.
    Team,
    /// Its heading: red for +x, and on round the colour wheel to the left.
    Heading,
}

names!(Colouring as "colour" { Auto = "auto", Kind = "kind", Team = "team", Heading = "heading" });

pub(super) struct Palette(Colouring);

impl Palette {
    pub fn new<const D: usize>(colouring: Colouring, world: &World<D>) -> Self {
        let first = world.agents().next();
        let differ = |same: fn(Agent<'_, D>, Agent<'_, D>) -> bool| {
            first.is_some_and(|first| world.agents().any(|agent| !same(first, agent)))
        };
        Self(match colouring {
            Colouring::Auto if differ(|a, b| a.team() == b.team()) => Colouring::Team,
            Colouring::Auto if differ(|a, b| a.kind() == b.kind()) => Colouring::Kind,
            chosen => chosen,
        })
    }

    pub fn of<const D: usize>(&self, agent: Agent<'_, D>) -> Rgb {
        match self.0 {
            Colouring::Kind => DISTINCT[agent.kind().index() % DISTINCT.len()],
            Colouring::Team => DISTINCT[usize::from(agent.team()) % DISTINCT.len()],
            _ => of_heading(super::solid(agent.vectors()[2].0).truncate()),
        }
    }
}

/// A wheel of even brightness, on which the mean of colours is the colour of the mean heading.
pub(super) fn of_heading(heading: Vec2) -> Rgb {
    Vec3::new(heading.x, heading.dot(Vec2::new(-0.5, 0.866)), heading.dot(Vec2::new(-0.5, -0.866)))
        * 90.0
        + 165.0
}

pub(super) fn opaque(colour: Rgb, opacity: f32) -> tiny_skia::Color {
    let [red, green, blue] = colour.to_array().map(|part| part as u8);
    tiny_skia::Color::from_rgba8(red, green, blue, (opacity * 255.0) as u8)
}
