class_name BareAim
extends SkeletonModifier3D
## The solve of `AimCorrector` in typed GDScript, with its cap, cut-off and fade.
##
## It is written for speed: nodes and indices are found once, the muzzle's offset is taken as fixed,
## and nothing is checked. It reads each pose once, and turns the target instead of the chain.

const MAX_ANGLE := deg_to_rad(25.0)
const CUTOFF := MAX_ANGLE * 2.0
const INTERP_SPEED := 10.0

var _skeleton: Skeleton3D
var _target: Node3D
var _bones: PackedInt32Array
var _muzzle_bone: int
var _muzzle_offset: Transform3D
var _axes: PackedVector3Array
var _angles: PackedFloat32Array
var _weight := 1.0


func _init(figure: BenchFigure, bones: PackedStringArray) -> void:
	_skeleton = figure.skeleton
	_target = figure.target
	for bone: String in bones:
		_bones.append(_skeleton.find_bone(bone))
	_muzzle_bone = (figure.muzzles[0].get_parent() as BoneAttachment3D).bone_idx
	_muzzle_offset = figure.muzzles[0].transform
	_axes.resize(bones.size())
	_angles.resize(bones.size())


func _process_modification_with_delta(delta: float) -> void:
	var goal := _skeleton.to_local(_target.global_position)
	var muzzle := _skeleton.get_bone_global_pose(_muzzle_bone) * _muzzle_offset
	var barrel := -muzzle.basis.z.normalized()
	var count := _bones.size()
	var needed := 0.0
	for index: int in count:
		var pose := _skeleton.get_bone_global_pose(_bones[index])
		var to_goal := goal - pose.origin
		var nearest := (muzzle.origin - pose.origin).slide(barrel)
		var depth := sqrt(maxf(to_goal.length_squared() - nearest.length_squared(), 0.0))
		var on_line := nearest + barrel * depth
		var axis := on_line.cross(to_goal).normalized()
		var angle := on_line.angle_to(to_goal) / (count - index)
		if axis == Vector3.ZERO:
			axis = Vector3.UP
		goal = pose.origin + to_goal.rotated(axis, -angle)
		_axes[index] = (axis * pose.basis).normalized()
		_angles[index] = angle
		needed += angle

	_weight = lerpf(float(needed < CUTOFF), _weight, exp(-INTERP_SPEED * delta))
	var gain := _weight * MAX_ANGLE / maxf(needed, MAX_ANGLE)
	for index: int in count:
		var bone := _bones[index]
		var turn := Quaternion(_axes[index], _angles[index] * gain)
		_skeleton.set_bone_pose_rotation(bone, _skeleton.get_bone_pose_rotation(bone) * turn)
