"""What a world tells its host. Each is a copy, which later steps do not change."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from throng._orders import Order
from throng._types import EventKind, Floats, Integers, Limit


@dataclass(frozen=True, kw_only=True, eq=False)
class Agent:
    """One agent."""

    id: int
    kind: int
    team: int
    tag: int
    position: Floats
    velocity: Floats
    direction: Floats
    """The unit vector that it faces along, which it keeps when it stands still."""
    heading: float
    speed: float
    radius: float
    target: int | None
    values: dict[str, float]
    """Those that its kind keeps."""
    is_asleep: bool
    orders: list[tuple[int, Order]]
    """What is left of the order in hand, then those that wait, each with its id."""
    stops: tuple[tuple[float, ...], ...]
    """The points that those orders send it to: its waypoints, and its own slot in a formation."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Explanation:
    """Why a unit did what it did in the last step."""

    wanted: Floats
    """The velocity that its order asked for."""
    avoidance: Floats
    """What avoidance added to that velocity."""
    pushed: Floats
    """How far contacts and knock-back moved it."""
    limit: Limit | None
    awaits_route: bool
    aim: Floats | None
    """The point that a unit on a map is making for now."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened to an agent."""

    step: int
    """The first step whose state shows it."""
    agent: int
    kind: EventKind
    order: int | None
    """The order that ended, if one did."""
    other: int | None
    """The target, if this is about one that is an agent."""
    building: int | None = None
    """The target, if this is about one that is an obstacle."""


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """An agent that a unit could lock on to."""

    id: int
    bearing: float
    """Its angle from the middle of the view, positive to the left."""
    distance: float


@dataclass(frozen=True, kw_only=True)
class Neighbour:
    """The agent that a query found."""

    id: int
    distance: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Neighbours:
    """The agents that a query found, by distance and then id."""

    ids: Integers
    distances: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class RayHit:
    """Where a ray meets a wall or an obstacle."""

    point: Floats
    normal: Floats
    distance: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Route:
    """A way over a map."""

    points: Floats
    """Its corners, both ends included."""
    length: float


@dataclass(frozen=True, kw_only=True)
class Metrics:
    """Measures of a flock."""

    polarisation: float
    """The length of the mean heading: 1 when all face one way."""
    milling: float
    """1 when all circle their centroid."""
    mean_speed: float
    nearest_neighbour: float
    """The mean distance to the nearest other agent."""
    groups: list[int]
    """The size of each group, the largest first."""
    agents: int
    centroid: tuple[float, ...]
    direction: tuple[float, ...]
    """The unit vector along the mean heading."""


@dataclass(frozen=True, kw_only=True, eq=False)
class DensityProfile:
    """The density in each of some equal slabs."""

    positions: NDArray[np.float64]
    """The middle of each slab."""
    densities: NDArray[np.float64]
    """Agents for each unit of area, or of volume in 3D."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Correlation:
    """How alike two agents' departures from the mean velocity are, by their distance."""

    distances: NDArray[np.float64]
    correlations: NDArray[np.float64]
    """It is NaN in a bin with no pairs."""
    length: float | None
    """The distance at which it first falls through zero."""


@dataclass(frozen=True, kw_only=True, eq=False)
class NeighbourLists:
    """Every agent's neighbours. Agents go by their rows in arrays such as `positions()`."""

    starts: Integers
    """The neighbours of row `i` are `indices[starts[i] : starts[i + 1]]`."""
    indices: NDArray[np.int32]

    def owners(self) -> Integers:
        """For each of `indices`, the row whose neighbour it is."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@dataclass(frozen=True, kw_only=True)
class NotFinite:
    """A formula that has given infinity or NaN, which was left out."""

    key: str
    """As in a scenario, such as `kind.fish.rules.school.offset`."""
    step: int
    agent: int
    """The first step and the lowest id that it failed for."""
    count: int
    """How many results have been left out."""


@dataclass(frozen=True, kw_only=True)
class StepStats:
    """The timings, in seconds, and the counts of one step."""

    total: float
    passes: dict[str, float]
    """The time of every pass, in the order of the pipeline: zero if no agent needed it."""
    calls: dict[str, float]
    """The time of the `orders`, `edits`, `spawns` and `queries` just before the step. It is not a
    part of `total`. Queries are timed only after `set_profiling(True)`."""
    rules: dict[str, float]
    """The time of each rule that is written as formulas. They make up the pass `custom`."""
    neighbours: float
    """The mean number of flockmates an agent."""
    pairs_tested: float
    """The mean number of candidates that each agent was tested against."""
    contacts: int
    awake: int
    asleep: int
    route_work: int
    route_bytes: int
    rebuilt: bool


@dataclass(frozen=True, kw_only=True)
class Difference:
    """The first thing that differs between two saves."""

    agent: int | None
    field: str
    description: str

    def __str__(self) -> str:
        return self.description
