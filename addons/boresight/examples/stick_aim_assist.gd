extends Node3D
## Passes the look through the assist. In a game, `stick` comes from Input.get_vector().

## Radians a second, with the stick pushed all the way.
const TURN_SPEED := 3.0

@onready var _player: Node3D = $Player
@onready var _stick_assist: StickAimAssist = $Player/StickAimAssist
@onready var _target: Node3D = $Target


func _process(delta: float) -> void:
	var seen := _player.to_local(_target.global_position)
	var stick := Vector2(atan2(-seen.x, -seen.z), 0.0).limit_length()
	var turn := _stick_assist.adjust_look(stick * TURN_SPEED * delta, Vector2.ZERO, delta)
	_player.rotate_y(turn.x)
