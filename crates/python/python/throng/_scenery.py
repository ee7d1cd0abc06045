"""Maps and obstacles."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from throng._types import Value, Vector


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


@dataclass(frozen=True)
class Obstacle(Value):
    """Something solid, which agents steer round and cannot enter or see through."""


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
