extends StrikeState
## A blow from the air, which drives the fighter down.

@export var fall_speed := 5.0


func enter() -> void:
	super()
	character.velocity.y = -fall_speed
