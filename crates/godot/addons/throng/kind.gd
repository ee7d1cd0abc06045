# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongKind
extends Resource

## What reports and files call it. Formulas may name it too.
@export var name: String = ""
## The top speed.
@export var max_speed: float = INF
## The lowest speed. An agent with one can never rest.
@export var min_speed: float = 0.0
## The greatest acceleration.
@export var max_accel: float = INF
## The hardest braking under orders. Default: max_accel. -1.0 leaves it out.
@export var max_brake: float = -1.0
## Outside orders, speed decays by exp(-drag) each second.
@export var drag: float = 0.0
## The fastest turn, in radians a second.
@export_range(0, 720, 0.1, "or_greater", "radians_as_degrees") var turn_rate: float = INF
## The tightest circle.
@export var turn_radius: float = 0.0
## With a turn_radius, its top speed in reverse.
@export var reverse_speed: float = 0.0
## The flock rules.
@export var boids: ThrongBoids
## Vicsek's model, in place of the boids rules.
@export var vicsek: ThrongVicsek
## Couzin's zones, in place of the boids rules.
@export var zones: ThrongZones
## Numbers that each agent keeps, each with the formula of its first value.
@export var values: Dictionary[String, String] = {}
## Rules that are written as formulas, by name, beside any other rules.
@export var rules: Dictionary[String, ThrongFormula] = {}
## What it can lock on to.
@export var lock: ThrongLockOn
## The radius of its body.
@export var radius: float = 0.0
## Of two bodies that give way to each other, the lighter moves more.
@export var mass: float = 1.0
## One bit for each of 7 collision layers, so 0 to 127. Two bodies meet if they share one.
@export var layers: int = 1
@export_enum("to_friends", "to_all", "never") var yields: String = "to_friends"
## How far from its edge it looks for bodies to avoid. Further is smoother and costs more, and 0
## turns avoidance off. Default: a few radii, more for a kind that is slow to brake or turn. -1.0
## leaves it out.
@export var foresight: float = -1.0
## What it can cross on a map.
@export_enum("ground", "boat", "flier") var movement_class: String = "ground"
## How many tiles of the way a terrain counts as, by its letter. With 0 it blocks.
@export var costs: Dictionary[String, int] = {}
## The factor on its speeds on a terrain, by its letter.
@export var speeds: Dictionary[String, float] = {}
