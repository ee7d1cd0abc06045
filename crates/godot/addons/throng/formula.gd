# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongFormula
extends Resource

## Agents of any kind within this distance are its neighbours. Default: none. -1.0 leaves it out.
@export var range: float = -1.0
## Only so many of the nearest are its neighbours. Default: none. 0 leaves it out.
@export var nearest: int = 0
## Numbers that its formulas name.
@export var params: Dictionary[String, float] = {}
## A distance to cover, which is added to the offsets of the other rules.
@export var offset: String = ""
## A direction to turn to within the turn limits, and to fly along at top speed.
@export var heading: String = ""
## A velocity that carries the agent without turning it, as wind does.
@export var drift: String = ""
## What each of these values of the agent is after the step.
@export var next: Dictionary[String, String] = {}
