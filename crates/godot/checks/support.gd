extends Node


func equal(found: Variant, wanted: Variant) -> void:
	assert(found == wanted, "found %s, and wanted %s" % [found, wanted])


func near(found: Variant, wanted: Variant) -> void:
	assert(found.distance_to(wanted) < 0.01, "found %s, and wanted %s" % [found, wanted])


## Makes a call that must be refused with these words. Its error is not printed.
func refused(crowd: Node, attempt: Callable, words: String) -> void:
	Engine.print_error_messages = false
	attempt.call()
	Engine.print_error_messages = true
	assert(words in crowd.last_error, "'%s' lacks '%s'" % [crowd.last_error, words])


func soldier() -> ThrongKind:
	var kind: ThrongKind = ThrongKind.new()
	kind.name = "soldier"
	kind.radius = 0.4
	kind.max_speed = 3
	kind.max_accel = 6
	kind.lock = ThrongLockOn.new()
	kind.lock.range = 8
	kind.lock.attack_range = 1.5
	return kind


## Adds a crowd that has soldiers for its kind, and steps only when it is told to.
func adopt(crowd: Node, level: Node = null) -> Node:
	if level:
		add_child(level)
	crowd.kinds = [soldier()]
	crowd.level = level
	crowd.auto_step = false
	add_child(crowd)
	return crowd


func run(crowd: Node, steps: int) -> void:
	for _step: int in steps:
		crowd.step()
