extends GroundState
## Runs where the keys or the stick point.

@export var speed := 4.8
## Radians a second.
@export var turn_rate := 14.0


func physics_update(delta: float) -> void:
	var direction := character.controls.get_direction()
	character.drive(direction * speed)
	character.face(direction, turn_rate * delta)
	if not try_action() and not direction:
		go_to(^"Idle")
