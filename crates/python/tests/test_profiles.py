"""A profile as tables. Its times differ from run to run, so these check how it fits together."""

import signal
from pathlib import Path

import pytest

import throng


def test_a_scenario_a_world_and_a_save_give_the_same_steps(tmp_path: Path) -> None:
    scenario = throng.Scenario("predator", {"kind.hawk.max_speed": 18}, agents=300)
    world = scenario.start()
    throng.write_save(tmp_path / "s.save", world.save())
    sources: list[throng.Scenario | throng.World | Path] = [scenario, world, tmp_path / "s.save"]
    found = [throng.profile(source, warmup=4, steps=6, advise=True) for source in sources]

    assert world.steps == 0
    world.step(10)
    assert {int(each.details["hash"], 16) for each in found} == {world.state_hash()}
    first = found[0]
    assert first.details["set"] == ["kind.hawk.max_speed=18"]
    assert "starling" in first.kinds["name"]
    assert "goal" in first.rules["name"]
    assert first.passes["mean"].sum() == pytest.approx(first.details["step_ms"]["mean"], rel=1e-3)
    assert "kind.starling.boids.range=3.5" in first.advice["set"]
    assert len(first.advice["polarisation_after"]) == len(first.advice["set"])
    assert len(first.orders["name"]) == 0
    assert len(first.slowest["cause"]) == 5
    assert repr(first).startswith((first.verdict or "No verdict")[:10])


def test_stats_have_the_calls_before_a_step() -> None:
    world = throng.Scenario("field", agents=500).start()
    world.set_profiling(True)
    world.within_radius([0, 0], 100)
    world.step()
    calls = world.stats().calls
    assert calls["queries"] > 0
    assert calls["spawns"] == 0


def test_bad_options_are_refused() -> None:
    with pytest.raises(ValueError, match="patience"):
        throng.profile("field", patience=-1)
    with pytest.raises(ValueError, match="warmup"):
        throng.profile("field", warmup=-1)


def test_ctrl_c_stops_a_profile() -> None:
    old = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        throng.profile(throng.Scenario("flock", agents=300), warmup=10**12)
    signal.signal(signal.SIGALRM, old)
