@abstract class_name GroundState
extends State
## What standing and running share: the ways out of them.

@export var jump_speed := 5.6


## Starts the jump, fall or attack that is due, and tells whether there was one.
func try_action() -> bool:
	if character.controls.take(&"attack"):
		go_to(^"Slash")
	elif character.controls.take(&"throw"):
		go_to(^"Throw")
	elif character.controls.take(&"jump"):
		character.velocity.y = jump_speed
		go_to(^"Jump")
	elif not character.is_on_floor():
		go_to(^"Jump")
	return character.states.current != self
