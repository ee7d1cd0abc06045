"""The settings that agents of one kind share. A world checks them when it is given them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from math import inf, pi, tau
from typing import Literal

from throng._types import Priority, Solver, Value, Vector, Vectors, Yields


@dataclass(frozen=True)
class Reaction(Value):
    """How a boid answers the nearest agent of a kind: it flees, or else pursues."""

    kind: int
    range: float
    weight: float
    _: KW_ONLY
    flees: bool


@dataclass(frozen=True)
class Boids(Value):
    """The rules of a flock. Each asks for an offset, and a weight of zero turns it off."""

    range: float
    """Agents of the same kind within this distance are flockmates."""
    _: KW_ONLY
    separation_range: float = 0.0
    """Agents of any kind nearer than this are steered away from."""
    cohesion: float = 0.0
    separation: float = 0.0
    alignment: float = 0.0
    goal: Vector | None = None
    goal_weight: float = 0.05
    coast: float = 1.0
    """How much of its velocity an agent wants to keep, from 0 to 1."""
    horizon: float = 1.0
    """The seconds in which an agent means to cover its offsets."""
    solver: Solver = "kinematic"
    view: float = tau
    """The full width of the view in which it sees flockmates."""
    nearest: int | None = None
    """If set, only so many of the nearest within `range` are flockmates."""
    cruise_speed: float | None = None
    cruise_weight: float = 0.5
    wander: float = 0.0
    """The size of a random offset, which drifts to a new one each second."""
    reactions: Sequence[Reaction] = ()
    goal_path: Vectors = ()
    """Points that the goal goes on to in turn, at `goal_speed`, and then back to its start."""
    goal_speed: float = 0.0
    margin: float = 0.0
    """Within this distance of a side of the world's `size`, it is steered back in."""
    margin_weight: float = 2.0


@dataclass(frozen=True)
class Vicsek(Value):
    """The model of Vicsek et al. (1995): the mean heading of all in range, plus noise."""

    range: float
    _: KW_ONLY
    noise: float = 0.0
    """The full width of the uniform noise on the heading."""


@dataclass(frozen=True)
class Zones(Value):
    """The zones of Couzin et al. (2002), by their outer radii."""

    repulsion: float
    orientation: float
    attraction: float
    _: KW_ONLY
    view: float = tau
    noise: float = 0.0
    """The standard deviation of the noise on the wanted heading."""


@dataclass(frozen=True)
class LockOn(Value):
    """What a kind can lock on to: targets within `range`, and `half_angle` to either side."""

    range: float
    half_angle: float
    _: KW_ONLY
    keep_angle: float = pi / 12
    """How much further to the side a locked target may go."""
    grace: float = 0.5
    """The seconds for which a lock outlasts a target that is out of view."""
    priority: Priority = "ahead"


@dataclass(frozen=True, kw_only=True)
class Kind(Value):
    """How a kind of agent moves. Times are in seconds and angles in radians."""

    name: str = ""
    max_speed: float = inf
    min_speed: float = 0.0
    """An agent with a lowest speed can never rest."""
    max_accel: float = inf
    max_brake: float | None = None
    """The hardest braking under orders. By default it is `max_accel`."""
    drag: float = 0.0
    """Outside orders, speed decays by `exp(-drag)` each second."""
    turn_rate: float = inf
    turn_radius: float = 0.0
    boids: Boids | None = None
    vicsek: Vicsek | None = None
    zones: Zones | None = None
    lock: LockOn | None = None
    radius: float = 0.0
    """With 0 it has no body, so no avoidance and no contacts."""
    mass: float = 1.0
    layers: int = 1
    """One bit for each collision layer. Two bodies meet if they share one."""
    yields: Yields = "to_friends"
    foresight: float | None = None
    """How far from its edge it looks for bodies to avoid. 0 turns avoidance off."""
    class_: Literal["ground", "boat", "flier"] | Mapping[int, int] = "ground"
    """What it can cross on a map: by name, or as a cost from 1 to 255 for each `Terrain`."""
