extends Node3D
## The keys that belong to the whole game.


func _ready() -> void:
	# A browser gives up the mouse only at a click.
	if not SelfPlay.is_wanted() and not OS.has_feature("web"):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_correction"):
		Boresight.correction_enabled = not Boresight.correction_enabled
	elif event.is_action_pressed(&"toggle_debug"):
		Boresight.debug_draw = not Boresight.debug_draw
	elif event.is_action_pressed(&"free_mouse"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseButton and event.is_pressed():
		if Input.mouse_mode == Input.MOUSE_MODE_VISIBLE:
			Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
