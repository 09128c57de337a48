class_name TankControls
extends Node
## Drives a tank with the keyboard, the mouse and the gamepad.

const MAX_PITCH := 0.6

@export var tank: Tank
## Radians for each pixel.
@export var mouse_sensitivity := 0.0015
## Radians a second, with the stick held over.
@export var stick_speed := 1.8


func _process(delta: float) -> void:
	tank.throttle = Input.get_axis(&"move_back", &"move_forward")
	tank.turn = Input.get_axis(&"move_right", &"move_left")
	tank.firing = Input.is_action_pressed(&"fire")
	var stick := Vector2(
		Input.get_axis(&"look_right", &"look_left"), Input.get_axis(&"look_down", &"look_up")
	)
	_look(stick * stick_speed * delta)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_look(-motion.screen_relative * mouse_sensitivity)
	elif event.is_action_pressed(&"toggle_stabilization"):
		tank.drive.stabilized = not tank.drive.stabilized


# A tank that is left at speed must not drive off by itself.
func _notification(what: int) -> void:
	if what == NOTIFICATION_DISABLED:
		tank.throttle = 0.0
		tank.turn = 0.0
		tank.firing = false


func _look(by: Vector2) -> void:
	tank.sight.rotation.y += by.x
	tank.sight.rotation.x = clampf(tank.sight.rotation.x + by.y, -MAX_PITCH, MAX_PITCH)
