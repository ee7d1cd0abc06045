//! What colour each thing is, in pictures and in the viewer.

use glam::{Vec2, Vec3};

use crate::{Building, Instance, Terrain, World};

/// Red, green and blue, from 0 to 255.
pub type Rgb = Vec3;

/// Of empty ground.
pub const BACKGROUND: Rgb = Vec3::new(13.0, 17.0, 26.0);

/// Of walls and obstacles.
pub const WALL: Rgb = Vec3::new(74.0, 82.0, 98.0);

/// Of an obstacle that is open to some teams.
const GATE: Rgb = Vec3::new(196.0, 170.0, 70.0);

/// The colour of an obstacle. One that has an owner is tinted with that team's colour.
pub fn of_building<const D: usize>(building: &Building<D>) -> Rgb {
    match building.team {
        _ if !building.open_to.is_empty() => GATE,
        Some(team) => WALL.lerp(distinct(team.into()), 0.35),
        None => WALL,
    }
}

/// The colour at this place in a list of ones that are easy to tell apart, for kinds and teams.
pub fn distinct(place: usize) -> Rgb {
    const COLOURS: [Rgb; 8] = [
        Vec3::new(86.0, 180.0, 233.0),
        Vec3::new(255.0, 128.0, 64.0),
        Vec3::new(64.0, 208.0, 144.0),
        Vec3::new(240.0, 228.0, 66.0),
        Vec3::new(224.0, 128.0, 200.0),
        Vec3::new(160.0, 144.0, 255.0),
        Vec3::new(235.0, 235.0, 235.0),
        Vec3::new(255.0, 80.0, 100.0),
    ];
    COLOURS[place % COLOURS.len()]
}

/// A wheel of even brightness, on which the mean of colours is the colour of the mean heading.
pub fn of_heading(heading: Vec2) -> Rgb {
    Vec3::new(heading.x, heading.dot(Vec2::new(-0.5, 0.866)), heading.dot(Vec2::new(-0.5, -0.866)))
        * 90.0
        + 165.0
}

/// The colour of a tile.
pub fn of_terrain(terrain: Terrain) -> Rgb {
    match terrain {
        Terrain::GROUND | Terrain::GRASS => BACKGROUND,
        Terrain::SWAMP => Vec3::new(44.0, 42.0, 28.0),
        Terrain::WATER => Vec3::new(24.0, 52.0, 92.0),
        Terrain::TREES => Vec3::new(36.0, 74.0, 52.0),
        _ => WALL,
    }
}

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

/// The colours of the agents of one world.
#[derive(Debug, Clone, Copy)]
pub struct Palette(Colouring);

impl Palette {
    /// Decides what [`Colouring::Auto`] shows in this world as it is now.
    pub fn new<const D: usize>(colouring: Colouring, world: &World<D>) -> Self {
        let rows = &world.state().agents.rows;
        let differ =
            |column: &[u32]| column[..rows.len()].windows(2).any(|pair| pair[0] != pair[1]);
        Self(match colouring {
            Colouring::Auto if differ(&rows.team) => Colouring::Team,
            Colouring::Auto if differ(&rows.kind) => Colouring::Kind,
            chosen => chosen,
        })
    }

    /// The colour of one agent.
    #[inline]
    pub fn of(self, agent: &Instance) -> Rgb {
        match self.0 {
            Colouring::Kind => distinct(agent.kind.into()),
            Colouring::Team => distinct(agent.team.into()),
            Colouring::Auto | Colouring::Heading => of_heading(Vec2::from_slice(&agent.direction)),
        }
    }
}
