# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongSettings
extends Resource

## Seconds a step.
@export var dt: float = 0.016666668
## Keys every random number.
@export var seed: int = 1
## The far corner of a box from the origin. A world that wraps or bounces needs one. Vector3.INF
## leaves it out.
@export var size: Vector3 = Vector3.INF
@export_enum("open", "wrap", "bounce") var boundary: String = "open"
## With 3, agents fly. With 2, they keep to the ground.
@export_range(2, 3) var dimensions: int = 2
## The threads that step it. With 0 there is one for each core. They never change the result.
@export var threads: int = 0
