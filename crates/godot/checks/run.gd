extends SceneTree
## Runs every function whose name starts with test_. A check that fails prints an error, as a fault
## in a script does, and tools/hosts/godot looks for those.

const SUITES: Array[String] = ["calls", "levels", "frames"]


func _initialize() -> void:
	var count: int = 0
	await process_frame
	for name: String in SUITES:
		var script: GDScript = load("res://checks/%s.gd" % name)
		for method: Dictionary in script.get_script_method_list():
			if method.name.begins_with("test_"):
				var suite: Node = script.new()
				root.add_child(suite)
				await suite.call(method.name)
				suite.free()
				count += 1
	print("%d Godot checks ran" % count)
	quit()
