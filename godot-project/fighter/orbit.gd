extends SpringArm3D
## Carries the camera after the fighter. It eases, so that a lunge doesn't jolt the view.

const HEIGHT := Vector3(0, 1.7, 0)
const TILT := deg_to_rad(-18.0)
const FOLLOW_RATE := 12.0
const LOCK_TURN_RATE := 12.0
## Metres to the right while locked on, so that the fighter does not hide its target.
const SHOULDER := 1.5

@export var fighter: Fighter


func _ready() -> void:
	global_position = fighter.global_position + HEIGHT


func _process(delta: float) -> void:
	var focus := fighter.global_position + HEIGHT
	if fighter.lock_on.is_locked():
		_turn_to(fighter.lock_on.get_target_point() - focus, delta)
		focus += basis.x * SHOULDER
	position = position.lerp(focus, 1.0 - exp(-FOLLOW_RATE * delta))
	rotation = Vector3(fighter.controls.pitch + TILT, fighter.controls.yaw, 0.0)


## The pitch is taken from the camera's end of the arm, which keeps the fighter in view too.
func _turn_to(way: Vector3, delta: float) -> void:
	var controls := fighter.controls
	var weight := 1.0 - exp(-LOCK_TURN_RATE * delta)
	var pitch := atan2(way.y, way.slide(Vector3.UP).length() + spring_length)
	controls.yaw = lerp_angle(controls.yaw, atan2(-way.x, -way.z), weight)
	controls.pitch = lerpf(controls.pitch, pitch, weight)
