class_name BareRootOffset
extends SkeletonModifier3D
## The ease of `RootOffsetModifier` in typed GDScript, at its default settings.
##
## It is written for speed: nothing is checked, platforms are ignored, and a body that is moved
## after the pass flicks.

const RATE := log(2.0) / 0.2
const TELEPORT_DISTANCE := 2.0

var _skeleton: Skeleton3D
var _last: Transform3D
var _yaw := 0.0


func _ready() -> void:
	_skeleton = get_skeleton()
	_last = _skeleton.global_transform


func _process_modification_with_delta(delta: float) -> void:
	if delta <= 0.0:
		return
	var body := _skeleton.get_global_transform_interpolated()
	var last_forward := _last.basis.z * body.basis
	var decay := exp(-RATE * delta)
	var left := atan2(last_forward.x, last_forward.z)
	_yaw = angle_difference(0.0, _yaw * decay + left * (1.0 - decay) / (RATE * delta))
	if body.origin.distance_to(_last.origin) > TELEPORT_DISTANCE:
		_yaw = 0.0
	_last = body
	var turn := Quaternion(Vector3.UP, _yaw)
	_skeleton.set_bone_pose_rotation(0, turn * _skeleton.get_bone_pose_rotation(0))
	_skeleton.set_bone_pose_position(0, turn * _skeleton.get_bone_pose_position(0))
