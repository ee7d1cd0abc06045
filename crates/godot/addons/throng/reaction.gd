class_name ThrongReaction
extends Resource
## How a boid answers the nearest agent of a kind.

## The name of the kind that it answers.
@export var kind: String = ""
## How far it sees one.
@export var range: float = 1.0
## The weight of the offset.
@export var weight: float = 1.0
## Whether it flees, and does not pursue.
@export var flees: bool = false
