"""Things for units to do, given with `World.order` or `World.queue`."""

from dataclasses import KW_ONLY, dataclass, field

from throng._types import Shape, Turn, Value, Vector, Vectors


@dataclass(frozen=True)
class Formation(Value):
    """How a group travels, and how it stands at its goal."""

    shape: Shape = "gather"
    _: KW_ONLY
    facing: float | None = None
    """The heading that the units turn to on arriving. By default they face the way they came."""
    spacing: float | None = None
    """The distance between slots. By default it is 3 radii of the largest body."""
    match_speed: bool = False
    """Whether all go at the slowest one's top speed."""


@dataclass(frozen=True)
class Order(Value):
    """The base of every order."""


@dataclass(frozen=True)
class Move(Order):
    """Go to a point, or to the slots of a formation round it, and end there at rest."""

    goal: Vector
    formation: Formation = field(default_factory=Formation)
    _: KW_ONLY
    within: float = 0.0
    """The order ends as soon as a unit is this near."""


@dataclass(frozen=True)
class MoveToAny(Order):
    """Go to whichever of these goals is soonest. Each unit chooses for itself."""

    goals: Vectors
    _: KW_ONLY
    within: float = 0.0
    """The order ends as soon as a unit is this near."""


@dataclass(frozen=True)
class Approach(Order):
    """Go to the nearest free place within `range` of an obstacle, edge to edge, on any side."""

    building: int
    range: float = 0.0


@dataclass(frozen=True)
class Waypoints(Order):
    """Go through each point in turn, and end at rest on the last."""

    points: Vectors


@dataclass(frozen=True)
class Brake(Order):
    """Stop in exactly `distance`, straight ahead, at a constant deceleration."""

    distance: float


@dataclass(frozen=True)
class Face(Order):
    """Stop, and turn to `heading`, in radians from +x toward +y."""

    heading: float
    turn: Turn = "shortest"


@dataclass(frozen=True)
class Chase(Order):
    """Follow the locked target to within `range`, edge to edge, until it is lost."""

    range: float


@dataclass(frozen=True)
class Stop(Order):
    """Brake as hard as the unit can."""


@dataclass(frozen=True)
class Hold(Order):
    """Stop, and do not be pushed. It lasts until it is replaced."""


@dataclass(frozen=True)
class Resume(Order):
    """Go back to the kind's flock rules. It has no ending event."""
