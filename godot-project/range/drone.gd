class_name Drone
extends Target
## A target that strafes from side to side.

## Metres to either side at which it turns round.
@export var reach := 5.0
@export var speed := 3.0
@export var acceleration := 8.0

var velocity := Vector3.ZERO

var _heading := 1.0


func _physics_process(delta: float) -> void:
	if position.x * _heading > reach:
		_heading = -_heading
	velocity.x = move_toward(velocity.x, _heading * speed, acceleration * delta)
	position += velocity * delta
