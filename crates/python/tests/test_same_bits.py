"""The same input gives the same hash as Rust. `twin.rs` is the other side."""

import os
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import throng
from throng import Terrain


def rust_hash(steps: int, *arguments: str) -> int:
    command = [os.environ["THRONG_TWIN"], *arguments]
    return int(subprocess.check_output(command, input=f"{steps}\n", text=True).split()[0])


@pytest.mark.parametrize(
    ("name", "agents", "steps"),
    [
        ("flock-2d", 4000, 30),
        ("flock-3d", 500, 30),
        ("two-armies", 200, 400),
        ("group-move", 30, 700),
    ],
)
def test_a_built_in_scenario(name: str, agents: int, steps: int) -> None:
    world = throng.Scenario(name, agents=agents).start()
    world.step(steps)
    assert world.state_hash() == rust_hash(steps, name, str(agents))


def test_a_battle_built_by_calls() -> None:
    world = throng.World(dt=0.05, seed=7)
    tiles = np.full((32, 48), Terrain.GROUND)
    tiles[:13, 22:25] = Terrain.WALL
    tiles[18:, 22:25] = Terrain.WATER
    world.set_map(throng.Map(tiles, tile_size=1.5, opaque={Terrain.WATER: True}, route_budget=500))
    world.add_obstacle(throng.Ball([20, 20], 2))

    sight = throng.LockOn(25, 2, priority="nearest")
    foot = throng.Kind(radius=0.4, max_speed=3, max_accel=6, lock=sight)
    costs: dict[int, int] = {
        Terrain.GROUND: 1,
        Terrain.GRASS: 1,
        Terrain.SWAMP: 1,
        Terrain.WATER: 2,
    }
    soldier = world.add_kind(foot)
    hover = world.add_kind(replace(foot, mass=4, turn_rate=2, yields="never", class_=costs))

    ours = world.scatter(soldier, 40, within=([5, 5], [15, 15]))
    places = [[60, 40], [62, 40], [64, 40]]
    theirs = world.spawn_many(hover, places, velocities=[[0, 1]] * 3, headings=1, teams=1)

    ranks = throng.Formation("box", facing=0.5, spacing=1.4, match_speed=True)
    world.order(ours, throng.Move([45, 24], ranks))
    world.queue(ours, throng.Chase(1))
    world.set_auto_lock(ours)
    world.order(theirs[0], throng.Waypoints([[50, 40], [20, 40]]))
    world.order(theirs[1], throng.Face(3, "right"))
    world.drive(theirs[2], [-1, -1])
    world.set_scale(ours[0], speed=0.5)
    world.knock(ours[1], [3, 0])
    world.set_tiles([12, 6], [13, 9], Terrain.WALL)

    world.step(800)
    assert {"arrived", "locked"} <= {event.kind for event in world.events()}
    assert world.state_hash() == rust_hash(800, "battle")


def test_an_aviary_built_by_calls() -> None:
    world = throng.World(size=[40, 30, 20], boundary="wrap", threads=1, index="kiddo", simd="off")
    flier = throng.Kind(min_speed=2, max_speed=6)
    hawk = world.add_kind(replace(flier, vicsek=throng.Vicsek(3, noise=0.3)))
    fish = world.add_kind(replace(flier, zones=throng.Zones(1, 3, 6, noise=0.1)))
    rules = throng.Boids(4, cohesion=0.5, alignment=1, separation=3, separation_range=1.5)
    fear = throng.Reaction(hawk, 5, 2, flees=True)
    rules = replace(rules, goal=[20, 15, 10], wander=0.2, reactions=[fear])
    bird = world.add_kind(replace(flier, drag=0.1, boids=rules))
    world.scatter(hawk, 20, speed=6, heading=1)
    world.scatter(fish, 200, speed=6, team=2)
    world.scatter(bird, 3000, speed=4)
    world.add_obstacle(throng.Cuboid([5, 5, 5], [8, 9, 10]))

    world.step(20)
    assert world.state_hash() == rust_hash(20, "aviary")
