"""A world that is saved, pickled, copied or rolled back goes on to the bit."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import throng
from support import at

COPIES: dict[str, Callable[[throng.World], throng.World]] = {
    "load": lambda world: throng.World.load(throng.Save(bytes(world.save())), threads=1),
    "pickle": lambda world: pickle.loads(pickle.dumps(world)),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}


@pytest.mark.parametrize("how", COPIES)
@pytest.mark.parametrize("name", ["group-move", "flock-3d"])
def test_a_copy_goes_on_alike_with_the_orders_still_to_come(name: str, how: str) -> None:
    world = throng.Scenario(name, agents=60).start()
    world.step(590)
    twin = COPIES[how](world)
    world.step(100)
    assert twin.steps == 590
    twin.step(100)
    assert twin.state_hash() == world.state_hash()
    assert twin.planned_steps == world.planned_steps


def test_a_pickle_keeps_the_threads_that_were_asked_for() -> None:
    assert pickle.loads(pickle.dumps(throng.World(threads=3))).threads == 3


def test_a_save_file_reads_back(world: throng.World, tmp_path: Path) -> None:
    world.spawn(0, at(world, 1, 2))
    throng.write_save(tmp_path / "a.save", world.save())
    save = throng.read_save(str(tmp_path / "a.save"))
    assert (save.dimensions, bytes(save)) == (world.dimensions, bytes(world.save()))


def test_a_difference_names_the_agent(flock: throng.World) -> None:
    before = flock.save()
    assert before.difference(flock.save()) is None
    flock.set_team(17, 1)
    difference = before.difference(flock.save())
    assert difference is not None
    assert (difference.agent, difference.field) == (17, "team")
    assert "17" in str(difference)


def test_a_snapshot_can_be_restored_again_and_again(world: throng.World) -> None:
    world.order(world.spawn(0, at(world, 0, 0)), throng.Move(at(world, 2, 0)))
    snapshot = world.snapshot()
    world.step(200)
    ending = world.state_hash(), world.events()
    for _ in range(2):
        world.despawn(0)
        world.restore(snapshot)
        assert (world.steps, world.events()) == (0, [])
        world.step(200)
        assert (world.state_hash(), world.events()) == ending


@pytest.mark.parametrize("how", [None, "pickle"])
def test_a_scenario_gives_its_orders_again_after_a_rollback(how: str | None) -> None:
    world = throng.Scenario("group-move", agents=20).start()
    world = COPIES[how](world) if how else world
    world.step(590)
    snapshot = world.snapshot()
    world.step(100)
    ending = world.state_hash()
    world.restore(snapshot)
    world.step(100)
    assert world.state_hash() == ending


@pytest.mark.parametrize(
    "value",
    [
        throng.Kind(boids=throng.Boids(4, goal=np.ones(2)), lock=throng.LockOn(9, 1)),
        throng.Kind(zones=throng.Zones(1, 2, 3), class_={throng.Terrain.WATER: 2}),
        throng.Move([1, 2], throng.Formation("box")),
        throng.Waypoints(np.ones((3, 2))),
        throng.Ball([1, 2], 3),
        throng.Scenario("vicsek", {"world.seed": 2}, agents=9),
        throng.Axes("y_up_left_handed"),
        throng.World().metrics(1),
        throng.World().stats(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_settings_and_answers_pickle(value: object) -> None:
    assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value


def test_a_map_pickles() -> None:
    map = pickle.loads(pickle.dumps(throng.Map(np.full((2, 3), throng.Terrain.GRASS), tile_size=2)))
    assert (map.tiles.shape, map.tile_size) == ((2, 3), 2)


def test_a_recording_plays_as_a_scenario(flock: throng.World, tmp_path: Path) -> None:
    flock.start_recording(2)
    flock.step(3)
    start = flock.take_recording()
    flock.despawn(5)
    flock.step(4)
    (tmp_path / "match").write_bytes(start + flock.stop_recording())
    replay = throng.Scenario(tmp_path / "match").start()
    replay.step(7)
    assert replay.save().difference(flock.save()) is None
