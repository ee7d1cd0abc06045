"""Bad input is an ordinary exception that names its cause, and changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from math import inf, nan
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import throng

# Through this name the type checker lets wrong arguments pass.
t: Any = throng
Cases = list[tuple[str, Callable[[Any], object]]]

WRONG_VALUES: Cases = [
    ("`dimensions` is 4", lambda w: t.World(dimensions=4)),
    ("`size`: give 3 numbers", lambda w: t.World(dimensions=3, size=[1, 2])),
    ("`size` is missing", lambda w: t.World(boundary="wrap")),
    ("`threads` is 5000", lambda w: t.World(threads=5000)),
    ("give 0 to .*, not -1", lambda w: w.step(-1)),
    ("`max_speed` is NaN", lambda w: w.add_kind(t.Kind(max_speed=nan))),
    ("`boids`: `goal`: give 2", lambda w: w.add_kind(t.Kind(boids=t.Boids(1, goal=[1, 2, 3])))),
    ("`class_`: give ground", lambda w: w.add_kind(t.Kind(class_="tank"))),
    (r"`position`: .* not shape \(3,\)", lambda w: w.spawn(0, [1, 2, 3])),
    ("`position` is .*inf", lambda w: w.spawn(0, [1, inf])),
    ("`position` is .*inf", lambda w: w.spawn(0, [1, 1e300])),
    (r"`positions`: give shape \(n, 2\).*\(2, 5\)", lambda w: w.spawn_many(0, np.ones((2, 5)))),
    (r"`positions`: .* not shape \(2,\)", lambda w: w.spawn_many(0, [1, 2])),
    ("`positions`: .*inhomogeneous", lambda w: w.spawn_many(0, [[1, 2], [3]])),
    ("`position` is .*NaN", lambda w: w.spawn_many(0, [[1, 2], [3, nan]])),
    ("`velocities`: .*1 agents, not 0", lambda w: w.spawn_many(0, [[1, 2]], velocities=[])),
    ("`teams`: .*each of 1", lambda w: w.spawn_many(0, [[1, 2]], teams=[1, 2])),
    ("`teams`: give 0 to 65535", lambda w: w.spawn_many(0, [[1, 2]], teams=np.array([70000]))),
    ("`count` is", lambda w: w.scatter(0, 10**12, within=[[0, 0], [1, 1]])),
    ("`within`: give the two", lambda w: w.scatter(0, 1, within=[[0, 0]])),
    ("`agents`: give 0 to .*, not -1", lambda w: w.despawn_many(np.array([0, -1]))),
    ("`agents`: .*flat list", lambda w: w.despawn_many([[0]])),
    ("`tiles`: give shape", lambda w: w.set_map(t.Map([1, 2]))),
    ("`tiles`: .*give 1 to 4096", lambda w: w.set_map(t.Map([[]]))),
    ("`tiles`: give 0 to 255", lambda w: w.set_map(t.Map([[256]]))),
    ("map", lambda w: w.set_tiles([0, 0], [0, 0], 0)),
    ("maps and routes need a 2D", lambda w: t.World(dimensions=3).set_map(t.Map([[0]]))),
    ("another world", lambda w: w.restore(t.World(dimensions=3).snapshot())),
    ("save", lambda w: t.Save(bytes(w.save())[:-1])),
    ("did you mean `vicsek`", lambda w: t.Scenario("vicsec").start()),
    ("did you mean `seed`", lambda w: t.Scenario("vicsek", {"world.sead": 1}).start()),
    (r"`points`: give shape \(..., 3\)", lambda w: t.Axes("z_up").to_engine([1, 2])),
    (r"`points`: .* not shape \(\)", lambda w: t.Axes("z_up").to_host(1)),
]
WRONG_TYPES: Cases = [
    ("`kind`: give a throng.Kind, not dict", lambda w: w.add_kind({})),
    ("`mass`: give a float, not str", lambda w: w.add_kind(t.Kind(mass="1"))),
    ("`kind`: give a whole number, not Kind", lambda w: w.spawn(t.Kind(), [0, 0])),
    ("`position`: give numbers", lambda w: w.spawn(0, ["1", "2"])),
    ("`position`: give numbers", lambda w: w.spawn(0, [1j, 2])),
    ("`agents`: .*dtype bool", lambda w: w.despawn_many(w.teams() == 1)),
    ("`agents`: .*not bool", lambda w: w.despawn_many([False])),
    ("`agents`: .*dtype float64", lambda w: w.despawn_many(np.zeros(1))),
    ("`order`: give an order", lambda w: w.order(0, t.Stop)),
    ("`world.seed`: give a number", lambda w: t.Scenario("vicsek", {"world.seed": None}).start()),
]
WRONG_IDS: Cases = [
    ("agent 1 is not", lambda w: w.agent(1)),
    ("agent 1 is not", lambda w: w.despawn_many([0, 1])),
    ("agent 9 is not", lambda w: w.order([0, 9], t.Stop())),
    ("kind 70000 is not", lambda w: w.spawn(70000, [0, 0])),
    ("obstacle", lambda w: w.remove_obstacle(0)),
]


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [(ValueError, *case) for case in WRONG_VALUES]
    + [(TypeError, *case) for case in WRONG_TYPES]
    + [(KeyError, *case) for case in WRONG_IDS],
)
def test_a_refusal(error: type[Exception], message: str, call: Callable[[Any], object]) -> None:
    world = throng.World(threads=1)
    world.spawn_many(world.add_kind(throng.Kind()), [[0, 0], [1, 1]])
    world.despawn(1)
    before = bytes(world.save())
    with pytest.raises(error, match=message):
        call(world)
    assert bytes(world.save()) == before


@pytest.mark.parametrize(
    "call",
    [
        throng.read_save,
        throng.read_map,
        lambda path: throng.Scenario(path).start(),
        lambda path: throng.Scenario("vicsek", {"spawn": {"file": path}}).start(),
        lambda path: throng.Scenario("vicsek").write(path),
        lambda path: throng.write_save(path, throng.World().save()),
    ],
)
def test_a_missing_file_is_an_os_error(call: Callable[[Path], object], tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"absent.a\.toml"):
        call(tmp_path / "absent" / "a.toml")


def test_a_damaged_file_is_a_value_error(tmp_path: Path) -> None:
    (tmp_path / "a.toml").write_text("[world]\ndt = true\n")
    with pytest.raises(ValueError, match=r"a\.toml:2"):
        throng.Scenario(tmp_path / "a.toml").start()
    with pytest.raises(ValueError, match=r"a\.toml"):
        throng.read_save(tmp_path / "a.toml")


def test_an_order_that_a_scenario_cannot_give_stops_the_call_at_its_step() -> None:
    world = throng.Scenario("flock-2d", {"order": [{"step": 3, "hold": True}]}, agents=99).start()
    with pytest.raises(ValueError, match="min_speed"):
        world.step(10)
    assert world.steps == 3


ODD = [
    None,
    -1,
    0,
    2**70,
    nan,
    inf,
    "",
    [],
    [0],
    [0, 0],
    [[0, 0], [1, 1]],
    [2**32 - 1] * 2,
    np.ones((1,) * 31 + (2,)),
]


@pytest.mark.parametrize("name", [name for name in dir(throng.World) if name[0] != "_"])
def test_no_odd_arguments_cause_a_panic(name: str) -> None:
    world = throng.World(threads=1)
    world.set_map(throng.Map([[throng.Terrain.GROUND] * 4] * 4))
    world.spawn(world.add_kind(throng.Kind(radius=0.2, lock=throng.LockOn(1, 1))), [1, 1])
    method, snapshot = getattr(world, name), world.snapshot()
    for arguments in (each for count in range(4) for each in product(ODD, repeat=count)):
        with suppress(TypeError, ValueError, KeyError):
            method(*arguments)
            world.step()
            assert np.isfinite(world.positions()).all()
            world.restore(snapshot)
