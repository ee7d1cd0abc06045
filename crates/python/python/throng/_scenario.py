"""Scenarios: a world, its kinds, its agents and its later orders, in one TOML file."""

import json
import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from throng import _throng
from throng._types import Index, Path, SimdLevel, unmasked_list


@dataclass(frozen=True)
class Scenario:
    """A scenario file, a built-in name, a save or a recording. It is read each time it starts."""

    path_or_name: Path
    overrides: Mapping[str, object] = field(default_factory=dict)
    """Values for dotted keys, such as `kind.bird.max_speed`. As in files, angles are degrees."""
    _: KW_ONLY
    agents: int | None = None
    """Scales the counts to this many agents in all, and the world with them."""

    @staticmethod
    def built_in_names() -> list[str]:
        """The names of the built-in scenarios."""
        return _throng._Scenario.built_in_names()

    def start(
        self, *, threads: int = 0, index: Index = "tiles", simd: SimdLevel = "auto"
    ) -> _throng.World:
        """Builds its world, which gives the scenario's orders as their steps come."""
        return self._open().start(threads, index, simd)

    def write(self, path: Path) -> None:
        """Writes it as TOML, with its changes. The file is replaced atomically."""
        self._open().write(path)

    def _open(self) -> _throng._Scenario:
        return _throng._Scenario(self.path_or_name, _as_toml(self.overrides), self.agents)


def _as_toml(overrides: Mapping[str, object]) -> list[tuple[str, str]]:
    return [(key, _toml(key, value)) for key, value in dict(overrides).items()]


def _toml(key: str, value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _toml(key, unmasked_list(key, value))
        case os.PathLike():
            return _toml(key, os.fspath(value))
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() | float():
            return str(value)
        case list() | tuple():
            return "[" + ", ".join(_toml(key, item) for item in value) + "]"
        case Mapping():
            entries = (f"{_toml(key, name)} = {_toml(key, item)}" for name, item in value.items())
            return "{" + ", ".join(entries) + "}"
    raise TypeError(
        f"`{key}`: give a number, a bool, a str, a list or a dict, not {type(value).__name__}"
    )
