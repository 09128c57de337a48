extends AnimationTree
## Plays the clips. They follow the aim's pitch roughly, and the AimCorrector does the rest.

@export var character: Character


func _process(_delta: float) -> void:
	var run := character.basis.inverse() * character.velocity / character.run_speed
	set(&"parameters/legs/blend_position", Vector2(run.x, -run.z))
	set(&"parameters/pitch/blend_position", character.controls.pitch / Controls.MAX_PITCH)


func _on_weapons_drawn(gun: Gun) -> void:
	set(&"parameters/hold/transition_request", gun.hold)


func _on_weapons_fired() -> void:
	set(&"parameters/recoil/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)


func _on_weapons_reload_started() -> void:
	set(&"parameters/reload/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)
