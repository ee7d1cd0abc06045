//! Kinds of tile, and what each costs a kind of agent.

use std::fmt;

use crate::codec::{Sink, Walk, load, wrapper};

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
}

/// A movement class: which terrains a kind can cross, and how much its routes dislike each.
/// A cost does not change its speed.
///
/// ```
/// use throng::{Class, Terrain};
///
/// let hovercraft = Class::ground().cost(Terrain::WATER, 2).blocked_by(Terrain::GRASS);
/// assert_eq!(hovercraft.cost_of(Terrain::WATER), Some(2));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Class(Box<[u8; 256]>);

impl Walk for Class {
    fn walk(&self, out: &mut impl Sink) {
        out.bytes(&*self.0);
    }
}

load!([] Class, |input| match input.cbor.bytes()?.try_into() {
    Ok(costs) => Ok(Self(Box::new(costs))),
    Err(_) => Err(crate::codec::Fault::new("a class has 256 costs")),
});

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
        Self(Box::new([0; 256])).cost(Terrain::WATER, 1)
    }

    /// Crosses everything, up to the edge of the map.
    pub fn flier() -> Self {
        Self(Box::new([1; 256]))
    }

    /// Makes a tile of `terrain` count as `cost` tiles of the way. A cost of 0 blocks it.
    #[must_use]
    pub fn cost(mut self, terrain: Terrain, cost: u8) -> Self {
        self.0[usize::from(terrain.0)] = cost;
        self
    }

    /// Makes `terrain` a wall to this class.
    #[must_use]
    pub fn blocked_by(self, terrain: Terrain) -> Self {
        self.cost(terrain, 0)
    }

    /// The cost of `terrain`, unless it is blocked.
    pub fn cost_of(&self, terrain: Terrain) -> Option<u8> {
        Some(self.0[usize::from(terrain.0)]).filter(|&cost| cost > 0)
    }

    /// The least and the greatest cost of what it can cross.
    pub(crate) fn cost_range(&self) -> (u8, u8) {
        let costs = self.0.iter().copied().filter(|&cost| cost > 0);
        (costs.clone().min().unwrap_or(1), costs.max().unwrap_or(1))
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(
                (0..=u8::MAX).filter_map(|letter| {
                    Some((char::from(letter), self.cost_of(Terrain(letter))?))
                }),
            )
            .finish()
    }
}
