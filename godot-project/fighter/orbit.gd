extends SpringArm3D
## Carries the camera after the fighter. It eases, so that a lunge doesn't jolt the view.

const HEIGHT := Vector3(0, 1.7, 0)
const TILT := deg_to_rad(-18.0)
const FOLLOW_RATE := 12.0

@export var fighter: Fighter


func _ready() -> void:
	global_position = fighter.global_position + HEIGHT


func _process(delta: float) -> void:
	position = position.lerp(fighter.global_position + HEIGHT, 1.0 - exp(-FOLLOW_RATE * delta))
	rotation = Vector3(fighter.controls.pitch + TILT, fighter.controls.yaw, 0.0)
