"""Rules as formulas, whole arrays, measures and pictures."""

import dataclasses
import pickle
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest

import throng
from throng import Formula, Kind


def test_a_formula_equals_the_same_rule_in_numpy() -> None:
    rule = Formula(
        range=4,
        params={"k": 0.5},
        offset="k * sum(other.velocity - velocity)",
        next={"heat": "mean(other.heat)"},
    )
    kind = Kind(values={"heat": "random()"}, rules={"school": rule})
    own, steered = (throng.World(size=[60, 60], boundary="wrap") for _ in range(2))
    own.scatter(own.add_kind(kind), 1500, speed=2)
    steered.scatter(steered.add_kind(Kind()), 1500, speed=2)
    assert own.kinds() == [kind]

    lists, velocities = steered.neighbour_lists(4), steered.velocities()
    offsets = np.zeros((1500, 2))
    np.add.at(offsets, lists.owners(), velocities[lists.indices] - velocities[lists.owners()])
    heat = np.bincount(lists.owners(), own.values("heat")[lists.indices]) / np.diff(lists.starts)
    steered.steer(0.5 * offsets)
    own.step()
    steered.step()
    np.testing.assert_allclose(own.velocities(), steered.velocities(), atol=1e-5)
    np.testing.assert_allclose(own.values("heat"), heat, atol=1e-6)
    assert list(own.stats().rules) == ["school"]
    assert pickle.loads(pickle.dumps(own)).state_hash() == own.state_hash()


def test_arrays_set_all_agents_or_some() -> None:
    world = throng.World(dt=1)
    plain, marked = world.add_kind(Kind(max_speed=9)), world.add_kind(Kind(values={"sick": 0.5}))
    world.spawn_many([plain, marked, marked], np.zeros((3, 2)))
    world.set_positions(np.asfortranarray([[1.0, 2], [3, 4], [5, 6]]))
    world.set_velocities([[0, 1]], [2])
    world.set_values("sick", np.array([True]), [2])
    world.drive_many([[0, 0]], [0])
    world.step()
    assert world.positions().tolist() == [[1, 2], [3, 4], [5, 7]]
    np.testing.assert_equal(world.values("sick"), [np.nan, 0.5, 1])
    assert world.agent(2).values == {"sick": 1}
    assert world.neighbour_lists(nearest=1).indices.tolist() == [1, 0, 1]
    with pytest.raises(ValueError, match="each of the 3 agents"):
        world.set_positions([[0, 0]])
    with pytest.raises(ValueError, match="did you mean `sick`"):
        world.values("sik")
    with pytest.raises(ValueError, match="masked"):
        world.set_values("sick", np.ma.masked_array([1.0], [True]), [2])


def test_a_mistake_is_refused_and_a_result_that_is_not_finite_warns_once() -> None:
    world = throng.World()
    with pytest.raises(ValueError, match=r"rules.wind.drift` at column 5: .*`velocity`"):
        world.add_kind(Kind(rules={"wind": Formula(drift="2 * velocty")}))
    rule = Formula(params={"k": 1}, drift="vec(1 / k, 0)")
    world.spawn(world.add_kind(Kind(name="leaf", rules={"wind": rule})), [0, 0])
    world.step()
    world.change_kinds({"kind.leaf.rules.wind.params.k": 0})
    assert world.kinds()[0].rules == {"wind": dataclasses.replace(rule, params={"k": 0})}
    with pytest.warns(RuntimeWarning, match="wind.drift` is not finite for agent 0 at step 2"):
        world.step()
    world.step(2)
    assert [report.count for report in world.not_finite()] == [3]


def test_the_measures_equal_numpys() -> None:
    world = throng.Scenario("starlings", agents=300).start()
    world.step(100)
    positions, velocities = world.positions().astype(float), world.velocities().astype(float)
    np.testing.assert_allclose(world.metrics(kind=0).centroid, positions.mean(0), atol=1e-4)

    counts, _ = np.histogram(positions[:, 1], 5)
    profile = world.density_profile(1, bins=5)
    np.testing.assert_allclose(profile.densities, counts * 5 / np.ptp(positions, axis=0).prod())

    own = velocities - velocities.mean(0)
    apart, pairs = np.linalg.norm(positions[:, None] - positions, axis=2), ~np.eye(300, dtype=bool)
    sums, _ = np.histogram(apart[pairs], 8, (0, 16), weights=(own @ own.T)[pairs])
    right = sums / np.histogram(apart[pairs], 8, (0, 16))[0] / (own * own).sum(1).mean()
    found = world.velocity_correlation(16, bins=8)
    np.testing.assert_allclose(found.correlations, right, atol=1e-3)
    assert np.interp(found.length or 0, found.distances, right) == pytest.approx(0, abs=1e-3)


def test_a_world_is_drawn_and_shows_itself_in_a_notebook(tmp_path: Path) -> None:
    world = throng.Scenario("flock-2d", agents=500).start()
    pixels = world.render(tmp_path / "flock.png", size=(120, 80), colour="heading")
    assert pixels.shape == (80, 120, 4)
    assert (np.ptp(pixels[..., :3], axis=2) > 50).mean() > 0.02
    np.testing.assert_allclose(
        matplotlib.image.imread(tmp_path / "flock.png") * 255, pixels, atol=0.01
    )
    assert world._repr_png_().startswith(b"\x89PNG")
    assert throng.World()._repr_png_().startswith(b"\x89PNG")
