extends Area3D
## A hurtbox on layer 2 that sways about the place where it starts.

## How far it goes to each side, in metres.
@export var sway := Vector3.ZERO

var _time := 0.0

@onready var _center := position


func _process(delta: float) -> void:
	_time += delta
	position = _center + sway * sin(_time)
