"""What a world tells its host. Each is a copy, which later steps do not change."""

from dataclasses import dataclass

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
    """Measures of all the agents together."""

    polarisation: float
    """The length of the mean heading: 1 when all face one way."""
    milling: float
    """1 when all circle their centroid."""
    mean_speed: float
    nearest_neighbour: float
    """The mean distance to the nearest other agent."""
    groups: list[int]
    """The size of each group, the largest first."""


@dataclass(frozen=True, kw_only=True)
class StepStats:
    """The timings, in seconds, and the counts of one step."""

    total: float
    passes: dict[str, float]
    """The time of every pass, in the order of the pipeline: zero if no agent needed it."""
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
