class_name WalkerControls
extends Node
## Drives a walker with the keyboard, the mouse and the gamepad.

@export var walker: Walker
@export var outside_camera: Camera3D
## Radians for each pixel.
@export var mouse_sensitivity := 0.0015
## Radians a second, with the stick held over.
@export var stick_speed := 1.4


func _process(delta: float) -> void:
	walker.throttle = Input.get_axis(&"move_back", &"move_forward")
	walker.steering = Input.get_axis(&"move_right", &"move_left")
	walker.crouching = Input.is_action_pressed(&"crouch")
	walker.cannons.firing = Input.is_action_pressed(&"fire")
	walker.stabilizer.add_aim_input(
		Input.get_axis(&"look_right", &"look_left") * stick_speed * delta,
		Input.get_axis(&"look_down", &"look_up") * stick_speed * delta
	)


func _unhandled_input(event: InputEvent) -> void:
	var stabilizer := walker.stabilizer
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := -motion.screen_relative * mouse_sensitivity
		stabilizer.add_aim_input(turn.x, turn.y)
	elif event.is_action_pressed(&"toggle_stabilization"):
		stabilizer.stabilization = 1.0 - stabilizer.stabilization
	elif event.is_action_pressed(&"toggle_aim_lock"):
		stabilizer.aim_lock_enabled = not stabilizer.aim_lock_enabled
	elif event.is_action_pressed(&"switch_view"):
		(outside_camera if walker.sight.current else walker.sight).make_current()


# A walker that is left in mid-stride must not walk off by itself.
func _notification(what: int) -> void:
	if what == NOTIFICATION_DISABLED and walker.is_node_ready():
		walker.throttle = 0.0
		walker.steering = 0.0
		walker.cannons.firing = false
