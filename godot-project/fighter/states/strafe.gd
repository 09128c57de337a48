extends GroundState
## Steps where the keys or the stick point, and keeps facing the locked target.

## One for each quarter turn of the stick, from the right and clockwise.
const CLIPS: Array[StringName] = [
	&"strafe_right", &"strafe_back", &"strafe_left", &"strafe_forward"
]

@export var speed := 3.3
## Radians a second.
@export var turn_rate := 14.0


func physics_update(delta: float) -> void:
	var move := character.controls.move
	character.drive(character.controls.get_direction() * speed)
	character.face(character.get_way_to_lock(), turn_rate * delta)
	character.animations.play(CLIPS[roundi(move.angle() / TAU * 4.0)] if move else clip)
	if not try_action() and not character.lock_on.is_locked():
		go_to(^"Idle")
