extends Node2D
## 5,000 units. Drag to select some, and right-click to send them. Shift queues the order.

const HELP: String = "Drag to select. Right-click to move, with Shift to queue."

var arrivals: int = 0
## From where the button went down to where the mouse is. It has no size between drags.
var _drag: Rect2 = Rect2()

@onready var crowd: ThrongCrowd2D = $Crowd
@onready var _status: Label = $Status


func _ready() -> void:
	crowd.scatter(crowd.find_kind("soldier"), 4900, Vector2(24, 56), Vector2(500, 696))
	crowd.scatter(crowd.find_kind("tank"), 100, Vector2(510, 56), Vector2(600, 696))
	crowd.arrived.connect(_on_arrived)
	crowd.arrived_near.connect(_on_arrived)


func _process(_delta: float) -> void:
	_status.text = "%s\n%d selected, %d arrived" % [HELP, crowd.highlighted.size(), arrivals]


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = make_input_local(event) as InputEventMouse
	var click: InputEventMouseButton = mouse as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_LEFT:
		if not click.pressed:
			crowd.highlighted = crowd.within_box(_drag.position, click.position)
		_drag = Rect2(click.position, Vector2.ZERO)
	elif click and click.button_index == MOUSE_BUTTON_RIGHT and click.pressed:
		var give: Callable = crowd.queue if click.shift_pressed else crowd.order
		give.call(crowd.highlighted, ThrongOrder.move(click.position))
	elif mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_drag.end = mouse.position
	queue_redraw()


func _draw() -> void:
	if _drag.size:
		draw_rect(_drag.abs(), Color.WHITE, false)


func _on_arrived(_agent: int, _order: int) -> void:
	arrivals += 1
