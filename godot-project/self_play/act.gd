@abstract class_name Act
extends Node
## One part of the self-play, and the moves that all parts share.

## The share of the remaining turn that the stick asks for in each frame.
const STEERING := 0.6

var player: Character
var hud: Hud
var faults := 0

@abstract func play() -> void


func expect(holds: bool, fault: String) -> void:
	if not holds:
		faults += 1
		printerr("FAILED: ", fault)


func wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout


## Presses and releases an input action.
func tap(action: StringName) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await get_tree().process_frame


func switch_correction(on: bool) -> void:
	if Boresight.correction_enabled != on:
		await tap(&"toggle_correction")


func place_player(mark: Node3D) -> void:
	player.global_position = mark.global_position
	player.velocity = Vector3.ZERO
	player.controls.yaw = mark.global_rotation.y
	player.weapons.corrector.reset()


## Steers the crosshair onto `target` with the look actions, and holds `actions` meanwhile.
func track(target: Node3D, seconds: float, actions: Array[StringName] = []) -> void:
	for action in actions:
		Input.action_press(action)
	var timer := get_tree().create_timer(seconds)
	while timer.time_left > 0.0:
		await get_tree().process_frame
		var full_turn := (player.controls as PlayerControls).stick_speed * get_process_delta_time()
		_push_look_stick(player.get_turn_to(target.global_position) * STEERING / full_turn)
	_push_look_stick(Vector2.ZERO)
	for action in actions:
		Input.action_release(action)


func _push_look_stick(push: Vector2) -> void:
	_push(&"look_left", push.x)
	_push(&"look_right", -push.x)
	_push(&"look_up", push.y)
	_push(&"look_down", -push.y)


func _push(action: StringName, strength: float) -> void:
	if strength > 0.0:
		Input.action_press(action, minf(strength, 1.0))
	else:
		Input.action_release(action)
