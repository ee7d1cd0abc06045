# Made by tests/resources.rs from the engine's tables of settings: edit those.
class_name ThrongOrder
## Makes orders for a crowd's order and queue. A point is a Vector2 or a Vector3.


## Options: shape, facing, spacing, match_speed, march, within, slots.
static func move(goal: Variant, options: Dictionary = {}) -> Dictionary:
	return {"order": "move", "goal": goal}.merged(options)


## Options: within.
static func move_to_any(goals: Variant, options: Dictionary = {}) -> Dictionary:
	return {"order": "move_to_any", "goals": goals}.merged(options)


## Options: range.
static func approach(building: int, options: Dictionary = {}) -> Dictionary:
	return {"order": "approach", "building": building}.merged(options)


static func waypoints(points: Variant) -> Dictionary:
	return {"order": "waypoints", "points": points}


static func brake(distance: float) -> Dictionary:
	return {"order": "brake", "distance": distance}


## Options: turn.
static func face(heading: float, options: Dictionary = {}) -> Dictionary:
	return {"order": "face", "heading": heading}.merged(options)


static func chase(range: float) -> Dictionary:
	return {"order": "chase", "range": range}


## Options: range.
static func attack(target: Variant, options: Dictionary = {}) -> Dictionary:
	return {"order": "attack", "target": target}.merged(options)


## Options: range.
static func attack_move(goal: Variant, options: Dictionary = {}) -> Dictionary:
	return {"order": "attack_move", "goal": goal}.merged(options)


## Options: range.
static func patrol(points: Variant, options: Dictionary = {}) -> Dictionary:
	return {"order": "patrol", "points": points}.merged(options)


## Options: range.
static func follow(leader: int, options: Dictionary = {}) -> Dictionary:
	return {"order": "follow", "leader": leader}.merged(options)


static func stop() -> Dictionary:
	return {"order": "stop"}


static func hold() -> Dictionary:
	return {"order": "hold"}


static func resume() -> Dictionary:
	return {"order": "resume"}
