//! Kinds of tile, and what each costs a kind of agent.

use std::collections::BTreeMap;
use std::fmt;

use crate::codec::{Sink, Walk, load, wrapper};
use crate::error::{Result, check_between};

/// Routes tell costs over speeds apart to one part in this many.
const FINENESS: f32 = 16.0;

/// The most that a tile can weigh in a route, in those parts.
const HEAVIEST: f32 = 4096.0;

/// What a tile of a [`Map`](crate::Map) is made of. Any byte will do, and the named ones are the
/// letters of Moving AI map files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Terrain(pub u8);

wrapper!([] Terrain);

impl Terrain {
    /// `.`
    pub const GROUND: Self = Self(b'.');
    /// `G`
    pub const GRASS: Self = Self(b'G');
    /// `S`
    pub const SWAMP: Self = Self(b'S');
    /// `W`
    pub const WATER: Self = Self(b'W');
    /// `T`
    pub const TREES: Self = Self(b'T');
    /// `@`
    pub const WALL: Self = Self(b'@');
    /// `O`
    pub const VOID: Self = Self(b'O');

    /// The terrains that files and bindings know by name.
    #[doc(hidden)]
    pub const NAMED: [(&str, Self); 7] = [
        ("ground", Self::GROUND),
        ("grass", Self::GRASS),
        ("swamp", Self::SWAMP),
        ("water", Self::WATER),
        ("trees", Self::TREES),
        ("wall", Self::WALL),
        ("void", Self::VOID),
    ];
}

/// A movement class: which terrains a kind can cross, how fast, and how much its routes dislike
/// each. A route counts a tile as its cost over its speed, so by default it is the quickest.
///
/// ```
/// use throng::{Class, Terrain};
///
/// let hovercraft = Class::ground().cost(Terrain::WATER, 2).speed(Terrain::SWAMP, 0.5);
/// assert_eq!(hovercraft.cost_of(Terrain::WATER), Some(2));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Class {
    costs: Box<[u8; 256]>,
    /// The bits of each factor that is not 1.
    speeds: BTreeMap<Terrain, u32>,
}

impl Walk for Class {
    fn walk(&self, out: &mut impl Sink) {
        let Self { costs, speeds } = self;
        let speeds = speeds.iter().map(|(&terrain, &bits)| (terrain, f32::from_bits(bits)));
        out.record(|out| {
            out.key("costs");
            out.bytes(&**costs);
            out.field("speeds", &Vec::from_iter(speeds));
        });
    }
}

load!([] Class, |input| input.record(|input| {
    let costs = input.field_with("costs", |input| Ok(input.cbor.bytes()?))?;
    let costs = costs.try_into().map_err(|_| crate::codec::Fault::new("a class has 256 costs"))?;
    let speeds: Vec<(Terrain, f32)> = input.field("speeds")?;
    let class = Self::of_costs(costs);
    Ok(speeds.into_iter().fold(class, |class, (terrain, factor)| class.speed(terrain, factor)))
}));

impl Default for Class {
    fn default() -> Self {
        Self::ground()
    }
}

impl Class {
    /// Crosses ground, grass and swamp, each at cost 1.
    pub fn ground() -> Self {
        Self::boat()
            .blocked_by(Terrain::WATER)
            .cost(Terrain::GROUND, 1)
            .cost(Terrain::GRASS, 1)
            .cost(Terrain::SWAMP, 1)
    }

    /// Crosses water alone.
    pub fn boat() -> Self {
        Self::of_costs([0; 256]).cost(Terrain::WATER, 1)
    }

    /// Crosses everything, up to the edge of the map. A class that can cross [`Terrain::WALL`]
    /// flies: in 2D it passes over obstacles too, and sees over all that it can cross.
    pub fn flier() -> Self {
        Self::of_costs([1; 256])
    }

    /// The classes that files and bindings know by name.
    #[doc(hidden)]
    pub fn named() -> [(&'static str, Self); 3] {
        [("ground", Self::ground()), ("boat", Self::boat()), ("flier", Self::flier())]
    }

    /// Makes a tile of `terrain` count as `cost` tiles of the way. A cost of 0 blocks it.
    #[must_use]
    pub fn cost(mut self, terrain: Terrain, cost: u8) -> Self {
        self.costs[usize::from(terrain.0)] = cost;
        self
    }

    /// Makes `terrain` a wall to this class.
    #[must_use]
    pub fn blocked_by(self, terrain: Terrain) -> Self {
        self.cost(terrain, 0)
    }

    /// The cost of `terrain`, unless it is blocked.
    pub fn cost_of(&self, terrain: Terrain) -> Option<u8> {
        Some(self.costs[usize::from(terrain.0)]).filter(|&cost| cost > 0)
    }

    /// Multiplies the kind's speeds by `factor`, from 0.01 to 100, while it is on `terrain`.
    #[must_use]
    pub fn speed(mut self, terrain: Terrain, factor: f32) -> Self {
        self.speeds.insert(terrain, factor.to_bits());
        self.speeds.retain(|_, bits| *bits != 1_f32.to_bits());
        self
    }

    /// The factor on the kind's speeds on `terrain`.
    pub fn speed_of(&self, terrain: Terrain) -> f32 {
        self.speeds.get(&terrain).map_or(1.0, |&bits| f32::from_bits(bits))
    }

    fn of_costs(costs: [u8; 256]) -> Self {
        Self { costs: Box::new(costs), speeds: BTreeMap::new() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.speeds
            .values()
            .try_for_each(|&bits| check_between("speeds", f32::from_bits(bits), 0.01, 100.0))
    }

    #[inline]
    pub(crate) fn flies(&self) -> bool {
        self.cost_of(Terrain::WALL).is_some()
    }

    #[inline]
    pub(crate) fn has_speeds(&self) -> bool {
        !self.speeds.is_empty()
    }

    /// Each terrain's cost over its speed, as a whole number that is as small as it can be. It is
    /// zero for a wall.
    pub(crate) fn weights(&self) -> [u16; 256] {
        fn common_factor(a: u16, b: u16) -> u16 {
            if b == 0 { a } else { common_factor(b, a % b) }
        }
        let time =
            |terrain| self.cost_of(terrain).map(|cost| f32::from(cost) / self.speed_of(terrain));
        let times: [_; 256] = std::array::from_fn(|terrain| time(Terrain(terrain as u8)));
        let least = times.iter().flatten().copied().fold(1.0, f32::min);
        let weights = times.map(|time| {
            time.map_or(0, |time| (time / least * FINENESS + 0.5).min(HEAVIEST) as u16)
        });
        let common = weights.into_iter().fold(0, common_factor).max(1);
        weights.map(|weight| weight / common)
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries((0..=u8::MAX).filter_map(|letter| {
                let terrain = Terrain(letter);
                Some((char::from(letter), (self.cost_of(terrain)?, self.speed_of(terrain))))
            }))
            .finish()
    }
}
