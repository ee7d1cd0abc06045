extends "res://checks/support.gd"
## A crowd walks where its level shows open ground.

const WALL: Vector2i = Vector2i(0, 0)
const GROUND: Vector2i = Vector2i(1, 0)
const WATER: Vector2i = Vector2i(2, 0)

## The corners of an L, whose two ends cannot see each other.
const BEND: Array[Vector2] = [
	Vector2(0, 0), Vector2(9, 0), Vector2(9, 9), Vector2(6, 9), Vector2(6, 3), Vector2(0, 3)
]


## Seven tiles by five round the layer's origin, with a wall that has a gap at its foot.
func tiles(shape: TileSet.TileShape, size: Vector2i) -> TileMapLayer:
	var layer: TileMapLayer = TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_shape = shape
	layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	layer.tile_set.tile_size = size
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_custom_data_layer()
	layer.tile_set.set_custom_data_layer_name(0, "terrain")
	layer.tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	var atlas: TileSetAtlasSource = TileSetAtlasSource.new()
	atlas.texture = GradientTexture2D.new()
	layer.tile_set.add_source(atlas)
	for tile: Vector2i in [WALL, GROUND, WATER]:
		atlas.create_tile(tile)
	atlas.get_tile_data(WALL, 0).add_collision_polygon(0)
	atlas.get_tile_data(WATER, 0).set_custom_data("terrain", "W")
	for x: int in range(-3, 4):
		for y: int in range(-2, 3):
			layer.set_cell(Vector2i(x, y), 0, WALL if x == 0 and y < 2 else GROUND)
	return layer


func test_tiles_of_every_shape_wherever_their_layer_is() -> void:
	for shape: TileSet.TileShape in [0, 1, 2, 3]:
		for size: Vector2i in [Vector2i(4, 4), Vector2i(6, 3)]:
			var layer: TileMapLayer = tiles(shape, size)
			layer.position = Vector2(100.3, -7)
			var crowd: ThrongCrowd2D = adopt(ThrongCrowd2D.new(), layer)
			var at: Callable = func(x: int, y: int) -> Vector2:
				return layer.to_global(layer.map_to_local(Vector2i(x, y)))
			var id: int = crowd.spawn(0, at.call(-2, -1))
			crowd.order([id], ThrongOrder.move(at.call(2, -1)))
			var visited: Dictionary = {}
			for _step: int in 600:
				crowd.step()
				visited[layer.local_to_map(layer.to_local(crowd.agent(id).position))] = true
			near(crowd.agent(id).position, at.call(2, -1))
			assert(visited.has(Vector2i(0, 2)))

			layer.set_cell(Vector2i(0, 2), 0, WATER)
			crowd.update_level()
			equal(crowd.route(0, at.call(-2, -1), at.call(2, -1)).size(), 0)


func test_terrains_and_navigation_decide_before_collision() -> void:
	var layer: TileMapLayer = tiles(TileSet.TILE_SHAPE_SQUARE, Vector2i(4, 4))
	layer.set_cell(Vector2i(0, 2), 0, WATER)
	var crowd: ThrongCrowd2D = adopt(ThrongCrowd2D.new(), layer)
	var wader: ThrongKind = soldier()
	wader.costs = {"W": 2}
	assert(crowd.route(crowd.add_kind(wader), Vector2(-6, 0), Vector2(9, 0)).size() > 2)

	layer.tile_set.add_navigation_layer()
	var atlas: TileSetAtlasSource = layer.tile_set.get_source(0)
	atlas.get_tile_data(WALL, 0).set_navigation_polygon(0, NavigationPolygon.new())
	crowd.update_level()
	assert(crowd.line_of_sight(Vector2(2, -6), Vector2(2, 6)))
	assert(not crowd.line_of_sight(Vector2(-6, -6), Vector2(-6, 6)))

	layer.set_cell(Vector2i(-9, 0), 0, GROUND)
	refused(crowd, crowd.update_level, "corner")
	layer.free()
	refused(crowd, crowd.update_level, "no `level`")


func test_a_navigation_polygon() -> void:
	var region: NavigationRegion2D = NavigationRegion2D.new()
	region.position = Vector2(-20, 5)
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.agent_radius = 0
	region.navigation_polygon.add_outline(BEND)
	NavigationServer2D.bake_from_source_geometry_data(
		region.navigation_polygon, NavigationMeshSourceGeometryData2D.new()
	)
	var crowd: ThrongCrowd2D = adopt(ThrongCrowd2D.new(), region)
	var way: PackedVector2Array = crowd.route(0, Vector2(-19, 6), Vector2(-12, 13))
	assert(way.size() > 2 and way[1].distance_to(Vector2(-14, 8)) < 1)
	region.navigation_polygon.clear()
	refused(crowd, crowd.update_level, "bake it")


func test_a_navigation_mesh() -> void:
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = BEND.map(
		func(corner: Vector2) -> Vector3: return Vector3(corner.x, 0.2, corner.y)
	)
	region.navigation_mesh.add_polygon([0, 1, 4, 5])
	region.navigation_mesh.add_polygon([1, 2, 3, 4])
	var crowd: ThrongCrowd3D = adopt(ThrongCrowd3D.new(), region)
	var way: PackedVector3Array = crowd.route(0, Vector3(1, 0, 1), Vector3(8, 0, 8))
	assert(way.size() > 2 and way[1].distance_to(Vector3(6, 0, 3)) < 1)


func test_the_roof_and_the_inside_of_a_building_are_not_ground() -> void:
	var scenery: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	var ground: PlaneMesh = PlaneMesh.new()
	ground.size = Vector2(30, 30)
	var house: BoxMesh = BoxMesh.new()
	house.size = Vector3(5, 2, 5)
	scenery.add_faces(ground.get_faces(), Transform3D.IDENTITY)
	scenery.add_faces(ground.get_faces(), Transform3D(Basis(), Vector3(50, 0, 0)))
	scenery.add_faces(house.get_faces(), Transform3D(Basis(), Vector3(0.1, 1, 0.1)))
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.agent_radius = 0
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, scenery)
	var crowd: ThrongCrowd3D = adopt(ThrongCrowd3D.new(), region)
	assert(crowd.route(0, Vector3(-10, 0, 0), Vector3(10, 0, 0)).size() > 2)
	equal(crowd.route(0, Vector3(40, 0, 0), Vector3(60, 0, 0)).size(), 2)
	crowd.scatter(0, 99, Vector3(-9, 0, -9), Vector3(9, 0, 9))
	equal(crowd.within_box(Vector3(-2, 0, -2), Vector3(2, 0, 2)).size(), 0)


func test_an_island_in_a_lake_is_ground() -> void:
	var scenery: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	var plot: PlaneMesh = PlaneMesh.new()
	plot.size = Vector2(10, 10)
	for x: int in range(-2, 3):
		for z: int in range(-2, 3):
			if maxi(absi(x), absi(z)) != 1:
				scenery.add_faces(plot.get_faces(), Transform3D(Basis(), Vector3(x, 0, z) * 10))
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.agent_radius = 0
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, scenery)
	var crowd: ThrongCrowd3D = adopt(ThrongCrowd3D.new(), region)
	equal(crowd.free_spot(0, Vector3(1, 0, 1)), Vector3(1, 0, 1))
	assert(crowd.free_spot(0, Vector3(10, 0, 0)).distance_to(Vector3(10, 0, 0)) > 4)
