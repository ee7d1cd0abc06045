//! The map, the sorts of unit, and what each side starts with.

use std::f32::consts::PI;

use throng::glam::{Vec2, vec2};
use throng::{
    Building, Class, Kind, KindId, LockOn, Map, Obstacle, Priority, Result, Scatter, Settings,
    Spawn, Terrain, World2,
};

pub const BLUE: u16 = 0;
pub const RED: u16 = 1;

/// Where each team's hall and mine stand, and where its new units go.
pub const HALLS: [Vec2; 2] = [vec2(14.0, 20.0), vec2(118.0, 52.0)];
pub const MINES: [Vec2; 2] = [vec2(30.0, 6.0), vec2(120.0, 14.0)];
pub const RALLY: [Vec2; 2] = [vec2(38.0, 44.0), vec2(110.0, 52.0)];

/// In the order of their kinds in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sort {
    Worker,
    Soldier,
    Archer,
    Tank,
    Plane,
    Tower,
}

/// What the game knows of a sort, and the engine does not.
pub struct Stats {
    pub price: u32,
    pub health: f32,
    /// In a second.
    pub damage: f32,
}

impl Sort {
    const ALL: [Self; 6] =
        [Self::Worker, Self::Soldier, Self::Archer, Self::Tank, Self::Plane, Self::Tower];

    pub fn of(kind: KindId) -> Self {
        Self::ALL[kind.index()]
    }

    pub fn id(self, world: &World2) -> Result<KindId> {
        world.kind_id(self as usize)
    }

    pub fn stats(self) -> Stats {
        let (price, health, damage) = match self {
            Self::Worker => (5, 20.0, 0.0),
            Self::Soldier => (4, 60.0, 5.0),
            Self::Archer => (5, 30.0, 3.0),
            Self::Tank => (20, 250.0, 12.0),
            Self::Plane => (20, 80.0, 8.0),
            Self::Tower => (50, 300.0, 10.0),
        };
        Stats { price, health, damage }
    }

    fn kind(self) -> Kind<2> {
        let weapon = |range| LockOn::new(12.0, PI).priority(Priority::Nearest).attack_range(range);
        let on_foot = Kind::new().radius(0.4).max_speed(3.0).max_accel(8.0);
        let kind = match self {
            Self::Worker => on_foot.max_speed(4.0),
            Self::Soldier => on_foot.lock(weapon(0.3)),
            Self::Archer => on_foot.lock(weapon(6.0).min_range(1.5)),
            Self::Tank => (Kind::new().radius(1.0).mass(8.0).lock(weapon(7.0)))
                .max_speed(4.0)
                .max_accel(3.0)
                .turn_radius(2.0)
                .reverse_speed(2.0)
                .class(Class::ground().speed(Terrain::SWAMP, 0.3)),
            Self::Plane => (Kind::new().radius(0.8).layers(0b10).lock(weapon(5.0)))
                .min_speed(5.0)
                .max_speed(9.0)
                .max_accel(6.0)
                .turn_radius(4.0)
                .class(Class::flier()),
            Self::Tower => Kind::new().radius(1.2).max_speed(0.0).lock(weapon(9.0)),
        };
        kind.name(&format!("{self:?}").to_lowercase())
    }
}

/// A square building of a team.
pub fn building(centre: Vec2, side: f32, team: u16) -> Building<2> {
    Obstacle::cuboid(centre - side / 2.0, centre + side / 2.0).team(team).breach(30.0)
}

pub fn world() -> Result<World2> {
    let mut world = World2::new(Settings::new().dt(1.0 / 30.0))?;
    let mut map = Map::new(136, 76)?;
    map.fill([60, 0], [69, 31], Terrain::WALL)?; // A ridge, and the pass through it.
    map.fill([60, 39], [69, 75], Terrain::WALL)?;
    map.fill([0, 58], [30, 75], Terrain::WATER)?;
    map.fill([46, 4], [59, 20], Terrain::TREES)?;
    map.fill([76, 20], [88, 33], Terrain::SWAMP)?;
    world.set_map(map)?;
    for sort in Sort::ALL {
        world.add_kind(sort.kind())?;
    }

    for team in [BLUE, RED] {
        let (hall, mine) = (HALLS[usize::from(team)], MINES[usize::from(team)]);
        world.add_obstacle(building(hall, 6.0, team))?;
        world.add_obstacle(Obstacle::ball(mine, 2.5))?;
        let workers = Scatter::new(Sort::Worker.id(&world)?, 16).team(team);
        world.scatter(workers.within(hall - 7.0, hall + 7.0))?;
    }

    // Red's walls are made of short pieces, so that one can fall. A piece in the south is its gate.
    let corners = [[100.0, 36.0], [132.0, 36.0], [132.0, 68.0], [100.0, 68.0]].map(Vec2::from);
    for (side, piece) in (0..4).flat_map(|side| (0..8).map(move |piece| (side, piece))) {
        let ends = [piece, piece + 1]
            .map(|end| corners[side].lerp(corners[(side + 1) % 4], end as f32 / 8.0));
        let shape = Obstacle::cuboid(ends[0].min(ends[1]) - 0.5, ends[0].max(ends[1]) + 0.5);
        let wall = if (side, piece) == (0, 4) { shape.open_to([RED]) } else { shape.into() };
        world.add_obstacle(wall.team(RED).breach(10.0))?;
    }
    for place in [[108.0, 45.0], [108.0, 59.0]] {
        world.spawn(Spawn::new(Sort::Tower.id(&world)?, place).team(RED))?;
    }
    Ok(world)
}
