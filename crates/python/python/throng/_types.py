"""The names and shapes that calls take, and the base of the settings classes."""

import os
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, fields
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

Boundary: TypeAlias = Literal["open", "wrap", "bounce"]
Class: TypeAlias = Literal["ground", "boat", "flier"] | Mapping[int, int]
"""What a kind can cross on a map: by name, or as a cost from 1 to 255 for each `Terrain`."""
Cycle: TypeAlias = Literal["left", "right"]
EventKind: TypeAlias = Literal[
    "arrived",
    "arrived_near",
    "unreachable",
    "stuck",
    "cancelled",
    "locked",
    "lost",
    "in_range",
    "out_of_range",
    "out_of_reach",
    "blocked",
]
Index: TypeAlias = Literal["tiles", "kiddo", "brute"]
Limit: TypeAlias = Literal[
    "speed", "acceleration", "braking", "turn_rate", "turn_radius", "crowd", "wall"
]
Priority: TypeAlias = Literal["ahead", "nearest"]
Shape: TypeAlias = Literal["gather", "box", "line", "keep", "wedge", "column"]
SimdLevel: TypeAlias = Literal["auto", "off", "sse2", "sse4.2", "avx2", "avx512", "neon", "simd128"]
Solver: TypeAlias = Literal["kinematic", "literal"]
Turn: TypeAlias = Literal["shortest", "left", "right"]
Yields: TypeAlias = Literal["to_friends", "to_all", "never"]

Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]
Path: TypeAlias = str | os.PathLike[str]
Vector: TypeAlias = Sequence[float] | NDArray[np.floating[Any] | np.integer[Any]]
Vectors: TypeAlias = Sequence[Vector] | NDArray[np.floating[Any] | np.integer[Any]]
Wholes: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | NDArray[np.integer[Any]]
Ids: TypeAlias = Wholes | AbstractSet[SupportsIndex]


@dataclass(frozen=True)
class Value:
    """Keeps its lists and arrays as tuples, so that it cannot change and compares with `==`."""

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _frozen(field.name, getattr(self, field.name)))


def _frozen(name: str, value: object) -> object:
    if isinstance(value, np.ndarray):
        value = unmasked_list(name, value)
    if isinstance(value, list | tuple):
        return tuple(_frozen(name, item) for item in value)
    return value


def unmasked_list(name: str, array: NDArray[Any] | np.generic) -> object:
    """An array as plain values. A masked entry would become `None`, which means a default."""
    if np.any(getattr(array, "mask", False)):
        raise ValueError(f"`{name}`: it has masked entries: leave those out, or fill them")
    return array.tolist()


def column(values: list[object]) -> NDArray[Any]:
    """A column of a table. Lists and dicts stay whole, one in each row."""
    is_plain = all(isinstance(value, int | float | np.number) for value in values)
    return np.array(values) if is_plain else np.fromiter(values, object)
