extends "res://checks/support.gd"
## What happens from frame to frame. With a window, the demo is kept as the picture that the third
## argument names.


func frames(count: int) -> void:
	for _frame: int in count:
		await get_tree().physics_frame
	await get_tree().process_frame
	await get_tree().process_frame


func click(button: MouseButton, point: Vector2, is_pressed: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.position = point
	event.pressed = is_pressed
	get_viewport().push_input(event, true)


func test_it_steps_in_the_physics_frame_under_a_script_of_the_games() -> void:
	var script: GDScript = GDScript.new()
	script.source_code = "extends ThrongCrowd2D\nfunc _physics_process(_delta: float) -> void: pass"
	script.reload()
	var crowd: ThrongCrowd2D = adopt(script.new())
	crowd.auto_step = true
	var before: int = Engine.get_physics_frames()
	await frames(100)
	equal(crowd.steps(), Engine.get_physics_frames() - before)


func test_instances_stand_on_their_agents_and_face_their_way() -> void:
	var flat: ThrongCrowd2D = adopt(ThrongCrowd2D.new())
	var solid: ThrongCrowd3D = adopt(ThrongCrowd3D.new())
	flat.order([flat.spawn(0, Vector2(3, 4))], ThrongOrder.face(1))
	solid.order([solid.spawn(0, Vector3(3, 0, 4))], ThrongOrder.face(1))
	flat.highlighted = [0]
	run(flat, 9)
	run(solid, 9)
	await frames(0)
	var row: PackedFloat32Array = flat.multimesh.buffer
	near(Vector4(row[0], row[4], row[3], row[7]), Vector4(0.4 * cos(1), 0.4 * sin(1), 3, 4))
	equal(Color(row[8], row[9], row[10]), Color.WHITE)
	row = solid.multimesh.buffer
	near(Vector3(row[3], row[7], row[11]), Vector3(3, 0, 4))
	near(Vector3(row[0], row[4], row[8]), 0.4 * Basis(Vector3.UP, 1).x)
	near(Vector3(row[2], row[6], row[10]), 0.4 * Basis(Vector3.UP, 1).z)


func test_the_demos_units_are_selected_and_sent_through_the_wall() -> void:
	var demo: Node2D = load("res://demo/army.tscn").instantiate()
	add_child(demo)
	var crowd: ThrongCrowd2D = demo.crowd
	equal(crowd.ids().size(), 5000)
	click(MOUSE_BUTTON_LEFT, Vector2(600, 700), true)
	click(MOUSE_BUTTON_LEFT, Vector2(300, 20), false)
	click(MOUSE_BUTTON_RIGHT, Vector2(1050, 340), true)
	var selected: int = crowd.highlighted.size()
	assert(selected > 1000 and selected < 4000)
	await frames(190)
	if DisplayServer.get_name() != "headless":
		get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[2])
	run(crowd, 1600)
	equal(crowd.within_box(Vector2(660, 0), Vector2(1280, 720)).size(), selected)
	equal(demo.arrivals, selected)
