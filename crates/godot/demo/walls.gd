extends TileMapLayer
## Paints the demo's walls. A game would paint them in the editor.

const WALLS: Array[Rect2i] = [
	Rect2i(0, 0, 80, 1),
	Rect2i(0, 44, 80, 1),
	Rect2i(0, 0, 1, 45),
	Rect2i(79, 0, 1, 45),
	Rect2i(38, 0, 3, 9),
	Rect2i(38, 16, 3, 13),
	Rect2i(38, 36, 3, 9),
	Rect2i(52, 10, 6, 5),
	Rect2i(62, 30, 9, 3),
]


func _ready() -> void:
	for wall: Rect2i in WALLS:
		for x: int in range(wall.position.x, wall.end.x):
			for y: int in range(wall.position.y, wall.end.y):
				set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
