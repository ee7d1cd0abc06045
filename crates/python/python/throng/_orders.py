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
    """The distance between slots. By default each body takes 3 of its radii."""
    match_speed: bool = False
    """Whether all go at the slowest one's top speed."""
    march: bool = False
    """Whether it holds its shape on the way."""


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
    slots: Vectors = ()
    """Offsets from the goal in place of the shape's, with x ahead and y to the left."""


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
class Building(Value):
    """An obstacle as the target of an `Attack`."""

    id: int


@dataclass(frozen=True)
class Attack(Order):
    """Close with an enemy or a `Building`, and stay in range of it until it is gone."""

    target: int | Building
    range: float | None = None
    """The gap to close to, edge to edge. By default it is each kind's `attack_range`."""


@dataclass(frozen=True)
class AttackMove(Order):
    """Go to a point, fight what comes into view, and breach what is in the way."""

    goal: Vector
    range: float | None = None
    """The gap to close to, edge to edge. By default it is each kind's `attack_range`."""


@dataclass(frozen=True)
class Patrol(Order):
    """Go round and round these points, and fight what comes into view."""

    points: Vectors
    range: float | None = None
    """The gap to close to, edge to edge. By default it is each kind's `attack_range`."""


@dataclass(frozen=True)
class Follow(Order):
    """Keep within `range` of an agent of any team, edge to edge, and out of its way."""

    leader: int
    range: float = 0.0


@dataclass(frozen=True)
class Stop(Order):
    """Brake as hard as the unit can."""


@dataclass(frozen=True)
class Hold(Order):
    """Stop, face the target, and do not be pushed. It lasts until it is replaced."""


@dataclass(frozen=True)
class Resume(Order):
    """Go back to the kind's flock rules. It has no ending event."""
