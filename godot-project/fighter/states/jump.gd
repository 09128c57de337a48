extends State
## In the air, rising or falling.

@export var speed := 4.2
## Radians a second.
@export var turn_rate := 8.0
## Takes the place of the dive while it has a target.
@export var rise: AttackState


func physics_update(delta: float) -> void:
	var direction := character.controls.get_direction()
	character.drive(direction * speed)
	character.face(direction, turn_rate * delta)
	if character.is_on_floor():
		go_to(^"Idle")
	elif character.controls.take(&"attack"):
		go_to(^"Rise" if character.aim_assist.find_targets(character, rise) else ^"Dive")
