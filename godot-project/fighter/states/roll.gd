extends State
## Rolls by the clip's own travel. It can still be hit: it escapes only by being somewhere else.


func enter() -> void:
	super()
	character.face(character.controls.get_direction())


func physics_update(delta: float) -> void:
	character.drive(character.get_root_motion() / delta)
	if not character.animations.is_playing():
		go_to(^"Idle")
