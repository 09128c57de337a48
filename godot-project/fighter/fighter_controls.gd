class_name FighterControls
extends PlayerControls
## Adds the fighter's buttons. A press is kept for a moment, so that an early one still counts.

const BUTTONS: Array[StringName] = [&"attack", &"throw", &"jump"]
const KEEP_SECONDS := 0.3

var _pressed := &""
var _age := 0.0


func _notification(what: int) -> void:
	if what == NOTIFICATION_DISABLED:
		move = Vector2.ZERO
		_pressed = &""


func _physics_process(delta: float) -> void:
	_age += delta


func _unhandled_input(event: InputEvent) -> void:
	super(event)
	for button in BUTTONS:
		if event.is_action_pressed(button):
			_pressed = button
			_age = 0.0
			# A direction pressed in the same frame must already count for the attack.
			move = Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")


## True once for each press of `button`.
func take(button: StringName) -> bool:
	if _pressed != button or _age > KEEP_SECONDS:
		return false
	_pressed = &""
	return true


## Where the keys or the stick point, in the world.
func get_direction() -> Vector3:
	return Vector3(move.x, 0.0, move.y).rotated(Vector3.UP, yaw)
