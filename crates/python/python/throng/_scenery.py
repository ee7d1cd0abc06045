"""Maps and obstacles."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from throng._types import Value, Vector, Vectors


class Terrain(IntEnum):
    """What a tile is made of. Any byte will do, and these are the letters of Moving AI maps."""

    GROUND = ord(".")
    GRASS = ord("G")
    SWAMP = ord("S")
    WATER = ord("W")
    TREES = ord("T")
    WALL = ord("@")
    VOID = ord("O")


@dataclass(frozen=True, eq=False)
class Map:
    """A grid of square tiles for a 2D world. Outside it is blocked."""

    tiles: NDArray[np.integer[Any]] | Sequence[Sequence[int]]
    """The `Terrain` at `[row, column]`, as in an image. Rows count along y and columns along x."""
    _: KW_ONLY
    tile_size: float = 1.0
    opaque: Mapping[int, bool] = field(default_factory=dict)
    """Whether each of these terrains blocks sight. Of the rest, walls, void and trees do."""
    route_budget: int = 40_000
    """How many tiles route finding may visit in a step."""
    route_memory: int = 64 << 20
    """The bytes that finished flow fields may hold."""
    top_down: bool = False
    """Whether pictures draw row 0 at the top, as they do for a map from a file."""


@dataclass(frozen=True)
class Obstacle(Value):
    """Something solid, which agents go round and cannot enter or see through."""

    _: KW_ONLY
    open_to: Sequence[int] = ()
    """The teams that walk and see through it. With any, it is a gate."""
    team: int | None = None
    """Its owner. Without one, every team is hostile to it."""
    breach: float | None = None
    """The seconds that it takes to break through, for hostile units on an `AttackMove`."""


@dataclass(frozen=True)
class Ball(Obstacle):
    """A disc in 2D, and a sphere in 3D."""

    centre: Vector
    radius: float


@dataclass(frozen=True)
class Cuboid(Obstacle):
    """A box whose sides lie along the axes."""

    min: Vector
    max: Vector


@dataclass(frozen=True)
class Polygon(Obstacle):
    """A polygon for a 2D world, with its corners in either order. It may be concave."""

    corners: Vectors
    holes: Sequence[Vectors] = ()


@dataclass(frozen=True)
class Fence(Obstacle):
    """A wall of no thickness through these points, for a 2D world."""

    points: Vectors


@dataclass(frozen=True)
class Outside(Obstacle):
    """All of a 2D world that a navigation mesh leaves out."""

    vertices: Vectors
    polygons: Sequence[Sequence[int]] | NDArray[np.integer[Any]]
    """The corners of each polygon of open ground, by their places in `vertices`."""


@dataclass(frozen=True, eq=False)
class LevelFile:
    """What a level file holds, for `World.add_level`."""

    map: Map | None
    obstacles: Sequence[Obstacle] = ()
    names: Mapping[str, int] = field(default_factory=dict)
    """The place in `obstacles` of each Tiled object that has a name of its own."""
