extends "res://checks/support.gd"
## A script's calls do what Rust's do. The arguments are the shared scene, and its hash in Rust.


func test_the_shared_scene_from_its_file() -> void:
	var crowd: ThrongCrowd2D = ThrongCrowd2D.new()
	crowd.scenario = OS.get_cmdline_user_args()[0]
	add_child(crowd)
	run(crowd, 300)
	equal(crowd.state_hash(), OS.get_cmdline_user_args()[1])


func test_the_shared_scene_from_calls() -> void:
	var bird: ThrongKind = ThrongKind.new()
	bird.name = "bird"
	bird.min_speed = 2
	bird.max_speed = 5
	bird.values = {"age": "0"}
	bird.rules = {"grow": ThrongFormula.new()}
	bird.rules["grow"].next = {"age": "age + dt"}
	bird.boids = ThrongBoids.new()
	bird.boids.range = 4
	bird.boids.cohesion = 0.5
	bird.boids.alignment = 1
	bird.boids.goal = Vector3(20, 10, 0)
	var fear: ThrongReaction = ThrongReaction.new()
	fear.kind = "soldier"
	fear.range = 3
	fear.weight = 2
	fear.flees = true
	bird.boids.reactions = [fear]

	var crowd: ThrongCrowd2D = ThrongCrowd2D.new()
	crowd.kinds = [soldier(), bird]
	crowd.settings = ThrongSettings.new()
	crowd.settings.dt = 0.05
	crowd.settings.seed = 7
	add_child(crowd)
	crowd.add_polygon([Vector2(18, 4), Vector2(22, 5), Vector2(21, 16), Vector2(17, 14)])
	var blue: PackedInt64Array = crowd.scatter(0, 60, Vector2(0, 0), Vector2(12, 20))
	var red: PackedInt64Array = crowd.scatter(0, 40, Vector2(40, 0), Vector2(30, 20), 1)
	crowd.scatter(1, 200, Vector2(0, 20), Vector2(40, 30), 0, 3)
	crowd.order(blue, ThrongOrder.attack_move(Vector2(40, 10)))
	run(crowd, 20)
	crowd.order(red, ThrongOrder.move(Vector2(28, 10), {shape = "box"}))
	run(crowd, 280)
	equal(crowd.state_hash(), OS.get_cmdline_user_args()[1])


func test_signals_carry_ids_and_their_handlers_may_call_the_crowd() -> void:
	var crowd: ThrongCrowd2D = adopt(ThrongCrowd2D.new())
	var hunter: int = crowd.spawn(0, Vector2.ZERO)
	var prey: int = crowd.spawn(0, Vector2(6, 0), 1)
	var heard: Array = []
	crowd.in_range.connect(func(_it: int, other: int, _wall: int) -> void: crowd.despawn([other]))
	crowd.arrived.connect(func(agent: int, order: int) -> void: heard.append([agent, order]))
	crowd.order([hunter], ThrongOrder.attack(prey))
	var home: int = crowd.queue([hunter], ThrongOrder.waypoints([Vector2(2, 2), Vector2.ZERO]))
	run(crowd, 300)
	equal(heard.back(), [hunter, home])
	equal([crowd.has_agent(prey), crowd.agent(hunter).position], [false, Vector2.ZERO])


func test_space_has_y_up() -> void:
	var crowd: ThrongCrowd3D = adopt(ThrongCrowd3D.new())
	var id: int = crowd.spawn(0, Vector3(1, 0, -2))
	crowd.order([id], ThrongOrder.move(Vector3(4, 0, 3)))
	crowd.queue([id], ThrongOrder.face(0.5))
	run(crowd, 200)
	equal(crowd.positions([id]), PackedVector3Array([Vector3(4, 0, 3)]))
	assert(is_equal_approx(crowd.agent(id).heading, 0.5))
	equal(crowd.within_box(Vector3(5, 0, 4), Vector3.ZERO), PackedInt64Array([id]))
	equal(crowd.k_nearest(Vector3.ZERO, 5, 1), PackedInt64Array())

	crowd.settings = ThrongSettings.new()
	crowd.settings.dimensions = 3
	crowd.settings.size = Vector3(4, 8, 80)
	crowd.settings.boundary = "bounce"
	crowd.start()
	equal(crowd.agent(crowd.spawn(0, Vector3(1, 7, 70))).position, Vector3(1, 7, 70))
	refused(crowd, crowd.order.bind([0], ThrongOrder.move(Vector2.ONE)), "give a Vector3")


func test_peers_stay_in_step_by_commands_rollback_and_a_save() -> void:
	var peers: Array[Node] = [adopt(ThrongCrowd2D.new()), adopt(ThrongCrowd2D.new())]
	for peer: ThrongCrowd2D in peers:
		peer.scatter(0, 9, Vector2.ZERO, Vector2(9, 9))
	peers[0].start_command()
	refused(peers[0], peers[0].stow.bind(99), "agent 99")
	equal(peers[0].order(peers[0].ids(), ThrongOrder.move(Vector2(20, 0))), -1)
	var command: PackedByteArray = peers[0].take_command()
	var confirmed: ThrongSnapshot = peers[1].snapshot()
	run(peers[1], 5)
	peers[1].restore(confirmed)
	equal(peers[0].apply(command), peers[1].apply(command))
	peers.append(adopt(ThrongCrowd2D.new()))
	peers[2].load(peers[0].save())
	for peer: ThrongCrowd2D in peers:
		run(peer, 50)
		equal(peer.state_hash(), peers[0].state_hash())
		assert(peer.agent(0).order >= 0)


func test_mistakes_are_named() -> void:
	var crowd: ThrongCrowd2D = adopt(ThrongCrowd2D.new())
	var ids: PackedInt64Array = [crowd.spawn(0, Vector2.ZERO)]
	var before: String = crowd.state_hash()
	var bad: ThrongKind = soldier()
	bad.lock.targets = ["tank"]
	refused(crowd, crowd.order.bind(ids, ThrongOrder.move(Vector2.ONE, {shap = 1})), "no `shap`")
	refused(crowd, crowd.order.bind(ids, ThrongOrder.move("there")), "`goal`: give a Vector2")
	refused(crowd, crowd.order.bind(ids, {}), "ThrongOrder")
	refused(crowd, crowd.spawn.bind(0, Vector2.ZERO, -1), "`team` is -1")
	refused(crowd, crowd.teleport.bind(9, Vector2.ZERO), "agent 9")
	refused(crowd, crowd.add_kind.bind(bad), 'no kind has the name "tank"')
	refused(crowd, crowd.add_kind.bind(null), "ThrongKind")
	refused(crowd, crowd.load.bind(PackedByteArray([1])), "save")
	refused(crowd, crowd.restore.bind(null), "snapshot")
	refused(crowd, crowd.take_command, "make one call")
	equal(crowd.state_hash(), before)
