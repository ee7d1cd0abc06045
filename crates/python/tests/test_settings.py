"""Settings reach the engine whole, with the engine's defaults and names."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pytest

import make_kinds
import throng
from support import at
from throng import _types

BARE = """
[kind.boid.boids]
range = 4
[kind.boid.lock]
range = 4
half_angle = 0
[kind.particle]
max_speed = 1
vicsek = { range = 4 }
[kind.fish]
max_speed = 1
zones = { repulsion = 1, orientation = 2, attraction = 3 }
"""


def test_defaults_are_the_engines(tmp_path: Path) -> None:
    (tmp_path / "bare.toml").write_text(BARE)
    filed, called = throng.Scenario(tmp_path / "bare.toml").start(), throng.World()
    called.add_kind(throng.Kind(name="boid", boids=throng.Boids(4), lock=throng.LockOn(4, 0)))
    called.add_kind(throng.Kind(name="particle", max_speed=1, vicsek=throng.Vicsek(4)))
    called.add_kind(throng.Kind(name="fish", max_speed=1, zones=throng.Zones(1, 2, 3)))
    assert called.kinds() == filed.kinds()
    for name in "dimensions", "size", "boundary", "dt", "seed":
        assert getattr(called, name) == getattr(filed, name)


def test_the_classes_of_kinds_are_what_the_engine_describes() -> None:
    assert make_kinds.PATH.read_text(encoding="utf-8") == make_kinds.source(), "run make_kinds.py"


def test_an_origin_keeps_its_precision() -> None:
    world = throng.World(origin=(5_649_776.1, -3))
    assert throng.World.load(world.save()).origin == (5_649_776.1, -3)


def test_every_field_reads_back() -> None:
    boids = throng.Boids(
        4, separation_range=1.1, cohesion=0.2, separation=0.3, alignment=0.4, goal=np.array([1, 2]),
        goal_weight=0.6, coast=0.7, horizon=0.8, solver="literal", view=3, nearest=7,
        cruise_speed=5, cruise_weight=0.9, wander=1.2,
        reactions=[throng.Reaction(0, 2, 3, flees=False)],
        goal_path=[[3, 4], [5, 6]], goal_speed=1.3, margin=1.4, margin_weight=1.5,
    )  # fmt: skip
    kind = throng.Kind(
        name="=étourneau", max_speed=9, min_speed=1, max_accel=8, max_brake=7, drag=0.1,
        turn_rate=2, turn_radius=3, boids=boids,
        radius=0.3, mass=4, layers=5, yields="to_all", foresight=6,
        lock=throng.LockOn(9, 1, keep_angle=0.1, grace=2, priority="nearest"),
        class_={throng.Terrain.WATER: 3},
    )  # fmt: skip
    world = throng.World(size=(50, 60), boundary="bounce", dt=0.1, seed=2**63)
    world.replace_kind(world.add_kind(throng.Kind()), kind)
    world.add_kind(throng.Kind(class_="flier"))
    assert world.kinds() == [kind, throng.Kind(class_="flier")]
    assert (world.size, world.boundary, world.dt, world.seed) == ((50, 60), "bounce", 0.1, 2**63)


def test_a_changed_kind_takes_effect(flock: throng.World) -> None:
    flock.replace_kind(0, replace(flock.kinds()[0], min_speed=1, max_speed=1))
    flock.step()
    assert flock.metrics(4).mean_speed == pytest.approx(1)


def test_the_typed_names_are_the_engines(world: throng.World) -> None:
    unit = world.spawn(0, at(world, 0, 0))
    calls: list[tuple[object, Callable[[Any], object]]] = [
        (_types.Boundary, lambda name: throng.World(boundary=name)),
        (_types.Index, lambda name: throng.World(index=name)),
        (_types.Cycle, lambda name: world.cycle_lock(unit, name)),
        (_types.Yields, lambda name: world.add_kind(throng.Kind(yields=name))),
        (
            _types.Solver,
            lambda name: world.add_kind(throng.Kind(boids=throng.Boids(1, solver=name))),
        ),
        (
            _types.Priority,
            lambda name: world.add_kind(throng.Kind(lock=throng.LockOn(1, 1, priority=name))),
        ),
        (_types.Turn, lambda name: world.order(unit, throng.Face(0, name))),
        (
            _types.Shape,
            lambda name: world.order(unit, throng.Move(at(world, 0, 0), throng.Formation(name))),
        ),
    ]
    for names, call in calls:
        with pytest.raises(ValueError, match=".*".join(get_args(names))):
            call("unknown")
