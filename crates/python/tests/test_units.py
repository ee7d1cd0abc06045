"""Orders, groups, lock-on, edits and queries, in both numbers of dimensions."""

import numpy as np
import pytest

import throng
from support import at


def test_events_of_every_step_of_a_call_are_kept(world: throng.World) -> None:
    unit = world.spawn(0, at(world, 0, 0))
    move = world.order(unit, throng.Move(at(world, 4, 3)))
    face = world.queue(unit, throng.Face(-1))
    twin = throng.World.load(world.save())
    world.step(600)
    events = world.events()
    assert [(e.agent, e.kind, e.order) for e in events] == [
        (unit, "arrived", move),
        (unit, "arrived", face),
    ]
    assert world.agent(unit).position.tolist() == at(world, 4, 3)
    assert world.agent(unit).heading == pytest.approx(-1)

    while not twin.events():
        twin.step()
    assert (twin.events(), twin.steps) == (events[:1], events[0].step)
    world.step()
    assert world.events() == []


def test_waiting_orders_read_back(world: throng.World) -> None:
    unit, goal = world.spawn(0, at(world, 0, 0)), at(world, 9, 0)
    orders = [
        throng.Move(goal),
        throng.Waypoints([goal, at(world, 9, 9)]),
        throng.Brake(2),
        throng.Face(1, "left"),
        throng.Stop(),
        throng.Chase(3),
        throng.Hold(),
        throng.Resume(),
    ]
    ids = [world.queue(unit, order) for order in orders]
    assert world.agent(unit).orders == list(zip(ids, orders, strict=True))


def test_a_group_forms_a_line(world: throng.World) -> None:
    group = world.spawn_many(0, [at(world, 2 * x, 0) for x in range(5)])
    line = throng.Formation("line", facing=0, spacing=2)
    world.order(group, throng.Move(at(world, 30, 0), line))
    world.step(30)
    assert world.explain(group[0]).wanted[0] > 0
    assert world.explain(group[0]).limit is not None
    world.step(1500)
    assert world.positions()[:, 0] == pytest.approx(30, abs=0.01)
    assert np.sort(world.positions()[:, 1]) == pytest.approx([-4, -2, 0, 2, 4], abs=0.01)


def test_lock_on(world: throng.World) -> None:
    unit = world.spawn(0, at(world, 0, 0))
    left, ahead = world.spawn_many(0, [at(world, 5, 5), at(world, 9, 0)], teams=1)
    assert [(c.id, round(c.bearing, 2)) for c in world.candidates(unit)] == [
        (left, 0.79),
        (ahead, 0),
    ]
    assert world.lock(unit) == ahead
    assert world.cycle_lock(unit, "left") == left
    assert world.toggle_lock(unit) is None

    world.set_camera(unit, (at(world, 0, 0), at(world, 1, 1)))
    assert world.lock(unit) == left
    world.unlock(unit)
    world.set_camera(unit, None)
    world.lock_on(unit, ahead)
    assert world.targets().tolist() == [ahead, -1, -1]

    world.despawn(ahead)
    world.step()
    assert (world.events()[-1].kind, world.events()[-1].other) == ("lost", ahead)
    world.set_allied(0, 1)
    assert world.candidates(unit) == []
    world.set_allied(0, 1, allied=False)
    assert len(world.candidates(unit)) == 1
    world.set_targetable(left, False)
    assert world.candidates(unit) == []


def test_edits(world: throng.World) -> None:
    unit = world.spawn(0, at(world, 0, 0), velocity=at(world, 0, 2), heading=1, team=1, tag=2)
    agent = world.agent(unit)
    assert (agent.team, agent.tag, agent.speed) == (1, 2, 2)
    assert agent.heading == pytest.approx(1)

    giant = world.add_kind(throng.Kind(radius=3))
    world.set_kind(unit, giant)
    world.set_team(unit, 4)
    world.set_tag(unit, 5)
    world.teleport(unit, at(world, 6, 7))
    agent = world.agent(unit)
    assert (agent.kind, agent.radius, agent.team, agent.tag) == (giant, 3, 4, 5)
    assert agent.position.tolist() == at(world, 6, 7)

    world.stow(unit)
    assert unit not in world
    world.unstow(unit, at(world, 8, 9))
    assert world.positions().tolist() == [at(world, 8, 9)]


def test_queries_agree_with_numpy(world: throng.World) -> None:
    world.add_kind(throng.Kind())
    rng, centre = np.random.default_rng(1), at(world, 1, 2)
    points = rng.uniform(-10, 10, (300, world.dimensions))
    kinds, teams = rng.integers(2, size=(2, 300))
    ids = world.spawn_many(kinds, points, teams=teams)
    distances = np.linalg.norm(points - centre, axis=1)
    order = distances.argsort()

    found = world.k_nearest(centre, 5, team=1)
    assert found.ids.tolist() == order[teams[order] == 1][:5].tolist()
    assert found.distances == pytest.approx(distances[found.ids], rel=1e-5)
    assert world.within_radius(centre, 6).ids.tolist() == order[distances[order] <= 6].tolist()
    inside = (abs(points) <= 5).all(axis=1) & (kinds == 1)
    corner = np.full(world.dimensions, 5)
    assert world.within_box(-corner, corner, kind=1).tolist() == ids[inside].tolist()
    nearest = world.nearest(centre, among=order[:9:-1])
    assert nearest is not None
    assert nearest.id == order[10]
    assert world.nearest(centre, team=2) is None


def test_the_orders_of_a_fight_read_back_and_report(world: throng.World) -> None:
    lock = throng.LockOn(9, 3, targets=[0], attack_range=1)
    kind = world.add_kind(throng.Kind(max_speed=3, radius=0.5, lock=lock))
    unit, foe = world.spawn(kind, at(world, 0, 0)), world.spawn(0, at(world, 6, 0), team=1)
    keep = world.add_obstacle(throng.Ball(at(world, 0, 9), 2, team=1, breach=5))
    assert getattr(world.kinds()[kind].lock, "targets", None) == (0,)
    world.set_hidden(foe, [0])
    assert world.candidates(unit) == []
    world.set_hidden(foe, [])

    marching = throng.Formation("wedge", march=True)
    for order, other, building in [
        (throng.Attack(throng.Building(keep), 0.5), None, keep),
        (throng.Attack(foe), foe, None),
        (throng.AttackMove(at(world, 9, 0)), foe, None),
        (throng.Patrol([at(world, 9, 0)], 2), foe, None),
        (throng.Follow(foe, 2), None, None),
        (throng.Move(at(world, -9, 0), marching, slots=[at(world, 1, 0)]), None, None),
    ]:
        number = world.order(unit, order)
        assert list(world.agent(unit).orders) == [(number, order)]
        world.step(400)
        told = [(e.other, e.building) for e in world.events() if e.kind == "in_range"]
        assert told[-1:] == ([] if other is None and building is None else [(other, building)])


def test_a_unit_says_what_it_has_in_range(world: throng.World) -> None:
    kind = world.add_kind(throng.Kind(max_speed=3, radius=0.5, lock=throng.LockOn(9, 3)))
    unit, foe = world.spawn(kind, at(world, 0, 0)), world.spawn(0, at(world, 2, 0), team=1)
    keep = throng.Building(world.add_obstacle(throng.Ball(at(world, 0, 4), 2)))
    for target in (foe, keep):
        world.order(unit, throng.Attack(target, 3))
        assert world.in_range([unit]) == [None]
        world.step(2)
        assert world.in_range([unit, foe]) == [target, None]
