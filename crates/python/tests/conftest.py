import pytest

import throng


@pytest.fixture(params=[2, 3], ids=["2D", "3D"])
def world(request: pytest.FixtureRequest) -> throng.World:
    """An open world whose kind 0 is a unit that sees all round."""
    world = throng.World(dimensions=request.param)
    lock = throng.LockOn(20, 3.14)
    world.add_kind(throng.Kind(radius=0.5, max_speed=4, max_accel=8, turn_rate=6, lock=lock))
    return world


@pytest.fixture
def flock() -> throng.World:
    """Enough boids for a step to use the world's two threads."""
    return throng.Scenario("flock-2d", agents=5000).start(threads=2)
