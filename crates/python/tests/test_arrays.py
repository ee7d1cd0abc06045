"""Arrays go in in any form, and come out as copies in id order."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import throng
from support import at
from throng._types import Ids

FORMS: dict[str, Callable[[Any], Any]] = {
    "list": lambda array: array.tolist(),
    "same": lambda array: array,
    "float32": lambda array: array.astype(np.float32),
    "big-endian": lambda array: array.astype(">f4"),
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array.astype(float), 2, axis=0)[::2],
    "reversed": lambda array: array[::-1].astype(float)[::-1],
    "unaligned": lambda array: np.frombuffer(
        b"." + array.astype("f4").tobytes(), "f4", offset=1
    ).reshape(array.shape),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_array_is_read_alike(world: throng.World, form: str) -> None:
    points = np.arange(4 * world.dimensions).reshape(4, -1)
    world.spawn_many(0, FORMS[form](points), velocities=FORMS[form](-points))
    assert world.positions().dtype == np.float32
    assert np.array_equal(world.positions(), points)
    assert np.array_equal(world.velocities(), -points)
    assert not world.motions().any()


def test_values_are_one_for_all_or_one_each(world: throng.World) -> None:
    other = world.add_kind(throng.Kind())
    places = [at(world, 0, 0), at(world, 5, 0)]
    ids = world.spawn_many([0, other], places, headings=[0, 1], teams=3, tags=[1, 2**64 - 1])
    assert ids.tolist() == [0, 1]
    assert world.kind_ids().tolist() == [0, other]
    assert world.teams().tolist() == [3, 3]
    assert world.tags().tolist() == [1, 2**64 - 1]
    assert world.headings() == pytest.approx([0, 1])
    assert world.directions()[1] == pytest.approx(at(world, np.cos(1), np.sin(1)))


def test_rows_follow_ids_after_the_engine_has_reordered_its_own(flock: throng.World) -> None:
    flock.despawn_many(flock.ids()[::3])
    flock.step(20)
    ids, positions = flock.ids(), flock.positions()
    assert ids.tolist() == [id for id in range(5000) if id % 3]
    assert np.array_equal(positions[::50], [flock.agent(id).position for id in ids[::50]])
    assert np.array_equal(flock.positions(ids[::-7]), positions[::-7])


def test_an_array_is_a_copy(flock: throng.World) -> None:
    before = flock.positions()
    flock.positions()[:] = 0
    flock.step()
    assert not np.array_equal(flock.positions(), before)
    assert np.array_equal(flock.positions(blend=0), before)


def test_no_agents_make_empty_arrays(world: throng.World) -> None:
    assert world.spawn_many(0, []).shape == (0,)
    world.despawn_many(np.array([]))
    assert world.positions().shape == world.velocities([]).shape == (0, world.dimensions)


@pytest.mark.parametrize("ids", [1, np.int8(1), [1], (1,), {1}, range(1, 2), np.ones(1, np.uint32)])
def test_ids_come_in_any_collection(world: throng.World, ids: Ids) -> None:
    world.spawn_many(0, [at(world, 0, 0), at(world, 5, 0)])
    world.despawn_many(ids)
    assert (len(world), 0 in world, 1 in world, "1" in world) == (1, True, False, False)


def test_axes_keep_left_on_the_left() -> None:
    forward, left = [1, 0], [0, 1]
    for axes, handedness in (
        (throng.Axes("y_up_right_handed"), 1),
        (throng.Axes("y_up_left_handed"), -1),
    ):
        up = np.cross(axes.to_host(forward), axes.to_host(left)) * handedness
        assert up.tolist() == axes.to_host([0, 0, 1]).tolist() == [0, 1, 0]


def test_axes_map_whole_arrays_both_ways(world: throng.World) -> None:
    axes, points = throng.Axes("y_up_right_handed"), np.ones((5, 4, world.dimensions)).cumsum(-1)
    assert axes.to_host(points).shape == (5, 4, 3)
    assert np.array_equal(axes.to_engine(axes.to_host(points), world.dimensions), points)
    assert axes.heading(axes.yaw([0.5, -1.0])) == pytest.approx([0.5, -1], abs=1e-6)
    half = axes.yaw(0.0) / 2
    turn = axes.rotation(at(world, 1, 0)) @ [0, np.sin(half), 0, np.cos(half)]
    assert abs(turn) == pytest.approx(1)


def test_masked_entries_are_refused_wherever_they_come() -> None:
    world = throng.World()
    kind = world.add_kind(throng.Kind())
    points: Any = np.ma.masked_greater(np.array([[1.0, 2.0], [999.0, 4.0]]), 100)
    ids: Any = np.ma.masked_equal(np.array([0, 1]), 1)
    hidden: Any = np.ma.masked
    world.spawn_many(kind, points[:1])
    world.spawn(kind, [5, 6])
    calls: list[Callable[[], object]] = [
        lambda: world.spawn_many(kind, points),
        lambda: world.spawn_many(kind, list(points)),
        lambda: world.spawn_many(kind, [[0, 0], [1, 1]], velocities=points),
        lambda: world.spawn(kind, [0.0, hidden]),
        lambda: world.positions(ids),
        lambda: world.order(0, throng.Waypoints(points)),
        lambda: world.set_map(throng.Map(ids.reshape(1, 2))),
        lambda: throng.Kind(max_brake=hidden),
        lambda: throng.Axes("y_up_right_handed").to_host(points),
        lambda: throng.Scenario("flock", {"world.size": points[1]}).start(),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="masked"):
            call()
    assert world.positions().tolist() == [[1, 2], [5, 6]]


def test_agents_that_a_tracker_lost_are_counted_aloud(tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_text("x,y\n1,2\nnan,nan\n")
    with pytest.warns(UserWarning, match="t.csv:3: 1 agent is missing"):
        assert len(throng.Scenario(tmp_path / "t.csv").start()) == 1
