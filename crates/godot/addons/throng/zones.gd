# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongZones
extends Resource

## The outer radius of the zone of repulsion, which has no blind angle.
@export var repulsion: float = 1.0
## The outer radius of the zone of orientation.
@export var orientation: float = 1.0
## The outer radius of the zone of attraction.
@export var attraction: float = 1.0
## The full width of its view, in radians.
@export_range(0, 360, 0.1, "radians_as_degrees") var view: float = 6.2831855
## The standard deviation of the noise on the wanted heading, in radians.
@export_range(0, 360, 0.1, "radians_as_degrees") var noise: float = 0.0
## Other kinds that count as its flockmates.
@export var flocks_with: Array[String] = []
