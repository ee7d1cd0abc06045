"""Maps and obstacles."""

from pathlib import Path

import numpy as np
import pytest

import throng
from support import at
from throng import Terrain


def test_a_unit_goes_round_a_wall_until_the_gate_shuts() -> None:
    tiles = np.full((10, 20), Terrain.GROUND)
    tiles[:7, 10] = Terrain.WALL
    world, start, goal = throng.World(), [5, 3], [35, 3]
    assert (world.tiles(), world.tile_size) == (None, None)
    world.set_map(throng.Map(tiles, tile_size=2))
    kind = world.add_kind(throng.Kind(radius=0.4, max_speed=8))

    route = world.route(kind, start, goal)
    assert route is not None
    assert route.points[:, 1].max() > 14
    assert route.length == pytest.approx(
        np.linalg.norm(np.diff(route.points, axis=0), axis=1).sum()
    )
    unit = world.spawn(kind, start)
    world.order(unit, throng.Move(goal))
    world.step(10)
    assert world.explain(unit).aim is not None
    world.step(600)
    assert world.positions().tolist() == [goal]

    assert world.can_reach(kind, start, goal)
    world.set_tiles((10, 7), (10, 9), Terrain.WATER)
    tiles[7:, 10] = Terrain.WATER
    np.testing.assert_array_equal(world.tiles(), tiles)
    assert world.tile_size == 2
    assert not world.can_reach(kind, start, goal)
    assert world.route(kind, start, goal) is None


def test_a_map_file_has_the_same_tiles_and_defaults_as_in_a_scenario(tmp_path: Path) -> None:
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 4\nmap\n.GSW\nT@O.\n")
    (tmp_path / "a.toml").write_text('[world]\nmap = "a.map"\n')
    map = throng.read_map(tmp_path / "a.map")
    assert np.ravel(map.tiles).tolist() == [*Terrain, Terrain.GROUND]
    world = throng.World()
    world.set_map(map)
    assert world.save().difference(throng.Scenario(tmp_path / "a.toml").start().save()) is None


def test_obstacles_block_sight_until_they_are_removed(world: throng.World) -> None:
    start, end = at(world, 0, 0), at(world, 10, 0)
    ball, box = (
        throng.Ball(at(world, 5, 0), 1),
        throng.Cuboid([20] * world.dimensions, [30] * world.dimensions),
    )
    ids = world.add_obstacle(ball), world.add_obstacle(box)
    assert world.obstacles() == {ids[0]: ball, ids[1]: box}

    hit = world.ray_cast(start, end)
    assert hit is not None
    assert (hit.point.tolist(), hit.normal.tolist(), hit.distance) == (
        at(world, 4, 0),
        at(world, -1, 0),
        4,
    )
    assert not world.line_of_sight(start, end)
    spot = world.free_spot(0, at(world, 5, 0))
    assert spot is not None
    assert np.linalg.norm(spot - ball.centre) > 1.49

    world.remove_obstacle(ids[0])
    assert world.line_of_sight(start, end)
    assert world.ray_cast(start, end) is None


def test_polygons_gates_and_the_orders_that_go_to_buildings() -> None:
    world = throng.World(dt=0.1)
    obstacles = [
        throng.Outside([[0, 0], [30, 0], [30, 9], [0, 9]], [[0, 1, 2, 3]]),
        throng.Fence([[10, 0], [10, 9]], open_to=[1]),
        throng.Polygon([[20, 2], [26, 2], [23, 7]], [[[22, 3], [24, 3], [23, 4]]]),
    ]
    _, gate, tower = world.add_obstacles(obstacles)
    assert list(world.obstacles().values()) == obstacles
    assert [world.obstacle_at([21, 2.5]), world.obstacle_at([5, 5])] == [tower, None]
    kind = world.add_kind(throng.Kind(radius=0.4, max_speed=3))
    assert [world.can_reach(kind, [1, 1], [15, 1], team=team) for team in (0, 1)] == [False, True]

    units = world.spawn_many(kind, [[2, 2], [2, 6]], teams=[0, 1])
    world.order(units, throng.Approach(tower, 0.5))
    world.step(100)
    assert [event.kind for event in world.events()] == ["unreachable", "arrived"]
    assert not world.can_see(units[0], units[1])
    world.set_gate(gate, [0])
    world.order(units[0], throng.MoveToAny([[29, 8], [14, 2]], within=1))
    world.step(30)
    assert [event.kind for event in world.events()] == ["arrived"]
    world.remove_obstacles([gate, tower])
    with pytest.raises(KeyError):
        world.order(units, throng.Approach(tower))


def test_a_tiled_level_is_read_and_terrain_changes_speed() -> None:
    path = Path(__file__).parents[3] / "tests/fixtures/levels/keep.tmx"
    level, world = throng.read_level(path, tile_size=2), throng.World(dt=0.1)
    assert level.obstacles[level.names["well"]] == throng.Ball([17, 7], 1)
    assert len(world.add_level(level)) == 9
    with pytest.raises(ValueError, match="Walls"):
        throng.read_level(path, walls=["Wals"])

    slowed = throng.Kind(max_speed=4, speeds={Terrain.GROUND: 0.25})
    kind = world.add_kind(slowed)
    assert world.kinds()[kind] == slowed
    world.order(world.spawn(kind, [1, 15]), throng.Move([21, 15]))
    world.step(10)
    assert world.positions()[0] == pytest.approx([2, 15], abs=0.1)
