"""Flocks, their measures and their scenarios."""

from pathlib import Path

import numpy as np
import pytest

import throng


def test_noise_undoes_the_order_of_a_vicsek_flock() -> None:
    def polarisation(noise: float) -> float:
        world = throng.Scenario("vicsek", {"kind.particle.vicsek.noise": noise}).start()
        world.step(500)
        return world.metrics(1).polarisation

    assert polarisation(20) > 0.9
    assert polarisation(360) < 0.2


def test_metrics_agree_with_numpy(flock: throng.World) -> None:
    flock.step(10)
    metrics = flock.metrics(group_range=4)
    polarisation = np.linalg.norm(flock.directions().mean(axis=0, dtype=float))
    assert metrics.polarisation == pytest.approx(polarisation)
    assert metrics.mean_speed == pytest.approx(np.linalg.norm(flock.velocities(), axis=1).mean())
    assert sum(metrics.groups) == len(flock)


def test_the_passes_add_up_to_the_step(flock: throng.World) -> None:
    flock.step()
    stats = flock.stats()
    assert stats.total == pytest.approx(sum(stats.passes.values()))
    assert stats.passes["separation"] > stats.passes["contacts"] == 0
    assert stats.pairs_tested > stats.neighbours == pytest.approx(20, abs=1)


def test_offsets_name_their_rules() -> None:
    world = throng.World()
    kind = world.add_kind(throng.Kind(boids=throng.Boids(4, cohesion=0.5)))
    world.spawn_many(kind, [[0, 0], [2, 0]])
    assert world.offsets(0)["cohesion"] == pytest.approx([1, 0], abs=1e-4)


@pytest.mark.parametrize("name", throng.Scenario.built_in_names())
def test_every_built_in_scenario_moves(name: str) -> None:
    world = throng.Scenario(name, agents=50).start()
    before = world.positions()
    world.step(3)
    assert world.planned_steps > world.steps == 3
    assert not np.array_equal(world.positions(), before)


def test_overrides_take_python_values_and_can_be_written(tmp_path: Path) -> None:
    overrides = {
        "world.size": np.array([30.5, 40]),
        "world.boundary": "bounce",
        "world.seed": np.int64(5),
        "kind.bird.max_accel": float("inf"),
        "kind.bird.boids": {"range": 2, "goal": (1, 2)},
        "spawn.0.count": 7,
        "spawn.0.group": 'a "b"\n\U0001f426',
    }
    scenario = throng.Scenario("flock-2d", overrides)
    scenario.write(tmp_path / "mine.toml")
    for world in scenario.start(), throng.Scenario(tmp_path / "mine.toml").start():
        assert (world.size, world.boundary, world.seed, len(world)) == ((30.5, 40), "bounce", 5, 7)
        boids = world.kinds()[0].boids
        assert boids is not None
        assert (boids.range, boids.goal, boids.cohesion) == (2, (1, 2), 0)


def test_later_orders_happen() -> None:
    world = throng.Scenario("group-move", agents=9).start()
    world.step(world.planned_steps)
    assert {event.order for event in world.events()} == {0, 1, 2}
