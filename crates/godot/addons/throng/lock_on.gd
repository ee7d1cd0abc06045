# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongLockOn
extends Resource

## The furthest that a target's centre can be from the unit's.
@export var range: float = 1.0
## How far to either side it sees, in radians up to π. Height does not count.
@export_range(0, 360, 0.1, "radians_as_degrees") var half_angle: float = 3.1415927
## How much further to the side a locked target may go.
@export_range(0, 360, 0.1, "radians_as_degrees") var keep_angle: float = 0.2617994
## The seconds for which a lock outlasts a target that is out of range, beyond the wider cone or
## behind a wall.
@export var grace: float = 0.5
@export_enum("ahead", "nearest") var priority: String = "ahead"
## The kinds that it can target.
@export var targets: Array[String] = []
## The reach of its weapon, edge to edge, under an order that gives none. Default: none, so it
## closes until it touches, and does not fight while it holds. -1.0 leaves it out.
@export var attack_range: float = -1.0
## A target nearer than this, edge to edge, is out of range, and it backs off.
@export var min_range: float = 0.0
## How far it leaves the way of an attack-move or a patrol. Default: one and a half range. -1.0
## leaves it out.
@export var leash: float = -1.0
