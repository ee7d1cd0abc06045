# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongVicsek
extends Resource

## How far agents of the same kind are seen.
@export var range: float = 1.0
## The full width of the uniform noise on the heading, in radians up to 2π. In 3D it is that of a
## cone.
@export_range(0, 360, 0.1, "radians_as_degrees") var noise: float = 0.0
## If set, it follows only so many of the nearest within range, and the range may be infinite.
## Default: none. 0 leaves it out.
@export var nearest: int = 0
## Other kinds that count as its flockmates.
@export var flocks_with: Array[String] = []
