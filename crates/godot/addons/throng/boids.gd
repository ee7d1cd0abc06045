# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongBoids
extends Resource

## Agents of the same kind within this distance are flockmates.
@export var range: float = 1.0
## Agents of any kind nearer than this are steered away from.
@export var separation_range: float = 0.0
## The weight of the offset to the flockmates' centre.
@export var cohesion: float = 0.0
## The weight of the offset out of the others' separation range.
@export var separation: float = 0.0
## The weight of matching the flockmates' mean velocity.
@export var alignment: float = 0.0
## A point that draws the flock. Default: none. Vector3.INF leaves it out.
@export var goal: Vector3 = Vector3.INF
## The weight of the offset to the goal.
@export var goal_weight: float = 0.05
## How much of its velocity an agent wants to keep, from 0 to 1. At 1 it wheels round a goal, and
## at 0 it settles there.
@export var coast: float = 1.0
## The time in which an agent means to cover its offsets. Shorter is twitchier.
@export var horizon: float = 1.0
@export_enum("kinematic", "literal") var solver: String = "kinematic"
## The full width of the view in which it sees flockmates, in radians.
@export_range(0, 360, 0.1, "radians_as_degrees") var view: float = 6.2831855
## If set, only so many of the nearest within range are flockmates, and the range may be infinite.
## Of two equally near, the one with the lower id counts. Default: none. 0 leaves it out.
@export var nearest: int = 0
## A speed that it tends back to. Default: none. -1.0 leaves it out.
@export var cruise_speed: float = -1.0
## The weight of that.
@export var cruise_weight: float = 0.5
## The size of a random offset, which drifts to a new one each second.
@export var wander: float = 0.0
## Whom it flees and pursues.
@export var reactions: Array[ThrongReaction] = []
## Points that the goal goes on to in turn, and then back to its start.
@export var goal_path: Array[Vector3] = []
## The speed of the goal along that path.
@export var goal_speed: float = 0.0
## Within this distance of a side of the world's size, it is steered back in.
@export var margin: float = 0.0
## The weight of the offset out of the margin.
@export var margin_weight: float = 2.0
## Other kinds that count as its flockmates.
@export var flocks_with: Array[String] = []
