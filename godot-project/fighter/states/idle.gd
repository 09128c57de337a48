extends GroundState
## Stands on guard.


func physics_update(_delta: float) -> void:
	character.drive(Vector3.ZERO)
	if not try_action() and character.controls.move:
		go_to(^"Move")
