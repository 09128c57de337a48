class_name ScriptAim
extends ScriptModifier
## The method of `AimCorrector` in typed GDScript, for a node as the aim and the default settings.
##
## It gives the node's poses on any rig, with a gun that moves, past the cap and the cut-off, after
## a late move, out of view and with a NaN for an aim. It is written for speed, and has no queries,
## messages or saved state.

const MAX_ANGLE := deg_to_rad(25.0)
const CUTOFF := MAX_ANGLE * 2.0
const INTERP_SPEED := 10.0
const RADIUS := 2.5
const UNSEEN_AFTER := 0.5

static var _frustum: Array[Plane]
static var _frustum_frame := -1

var _target: Node3D
var _muzzle: Node3D
var _muzzle_bone: int
var _bones: PackedInt32Array
var _parents: PackedInt32Array
var _turns: PackedVector3Array
var _to_parents: Array[Basis]
var _out_of_view_for := 0.0

## What the last pass read, and where it found the aim and the chest.
var _world: Transform3D
var _place: Vector3
var _aim := Vector3.INF
var _chest: Vector3

## The history as the last frame left it, and as this frame's last pass did.
var _had_started := false
var _was_engaged := false
var _was_cut_off := false
var _last_shown: Vector3
var _last_offset: Vector3
var _started := false
var _engaged := false
var _cut_off := false
var _shown: Vector3
var _offset: Vector3


func _init(figure: BenchFigure, bones: PackedStringArray) -> void:
	_target = figure.target
	_muzzle = figure.muzzles[0]
	_muzzle_bone = (_muzzle.get_parent() as BoneAttachment3D).bone_idx
	for bone: String in bones:
		_bones.append(figure.skeleton.find_bone(bone))
		_parents.append(figure.skeleton.get_bone_parent(_bones[-1]))
	_turns.resize(bones.size())
	_to_parents.resize(bones.size())


func is_pose_stale() -> bool:
	if _skeleton.global_transform == _world and _target.global_position == _place:
		return false
	var aim := _skeleton.to_local(_target.global_position)
	return (aim - _chest).angle_to(_aim - _chest) > NOTICEABLE


func _process_modification_with_delta(delta: float) -> void:
	var frame := Engine.get_process_frames()
	if frame != _frame:
		_frame = frame
		_elapsed = 0.0
		_had_started = _started
		_was_engaged = _engaged
		_was_cut_off = _cut_off
		_last_shown = _shown
		_last_offset = _offset
	_elapsed += delta
	_world = _skeleton.global_transform
	_place = _target.global_position
	_aim = _world.affine_inverse() * _place

	if frame != _frustum_frame:
		_frustum_frame = frame
		_frustum = get_viewport().get_camera_3d().get_frustum()
	var center := _world.origin
	var unseen_for := 0.0
	for plane: Plane in _frustum:
		if plane.distance_to(center) > RADIUS:
			unseen_for = _out_of_view_for + delta
			break
	_out_of_view_for = unseen_for
	if unseen_for > UNSEEN_AFTER or not _aim.is_finite():
		_started = _started and unseen_for <= UNSEEN_AFTER
		_engaged = false
		_cut_off = false
		_shown = Vector3.ZERO
		_offset = Vector3.ZERO
		return

	var needed := _plan()
	var angle := needed.length()
	_engaged = angle <= (CUTOFF * 0.9 if _was_cut_off else CUTOFF)
	_cut_off = not _engaged
	_started = true
	var gain := MAX_ANGLE / maxf(angle, MAX_ANGLE) if _engaged else 0.0
	var goal := needed * gain if _engaged else Vector3.ZERO
	_offset = _last_offset if _engaged == _was_engaged else _last_shown - goal
	_offset *= exp(-INTERP_SPEED * _elapsed) if _had_started else 0.0
	_shown = (goal + _offset).limit_length(MAX_ANGLE)

	var count := _bones.size()
	var extra := (_shown - goal) / count
	var is_fading := not extra.is_zero_approx()
	for index: int in count:
		var turn := _turns[index] * gain
		if is_fading:
			var to_parent := _to_parents[index]
			var size := extra.length() * signf(to_parent.determinant())
			turn += (to_parent * extra).normalized() * size
		if turn:
			var bone := _bones[index]
			var pose := _skeleton.get_bone_pose_rotation(bone)
			var made := Quaternion(turn.normalized(), turn.length())
			_skeleton.set_bone_pose_rotation(bone, made * pose)


## Works out each bone's turn in its parent's space, and returns their sum in the skeleton's. That
## is infinite if the aim is too near to be pointed at.
func _plan() -> Vector3:
	var muzzle := _skeleton.get_bone_global_pose(_muzzle_bone) * _muzzle.transform
	var origin := muzzle.origin
	var forward := -muzzle.basis.z
	var goal := _aim
	var total := Vector3.ZERO
	var reached := false
	var count := _bones.size()
	var pose: Transform3D
	for index: int in count:
		if index == 0 or _parents[index] != _bones[index - 1]:
			pose = _skeleton.get_bone_global_pose(_parents[index])
		var parent := pose.basis
		var to_parent := parent.inverse()
		pose = _skeleton.get_bone_global_pose(_bones[index])
		var pivot := pose.origin
		var to_goal := to_parent * (goal - pivot)
		var to_muzzle := to_parent * (origin - pivot)
		var barrel := (to_parent * forward).normalized()
		var nearest := to_muzzle.slide(barrel)
		var depth := sqrt(to_goal.length_squared() - nearest.length_squared())
		var on_line := nearest + barrel * depth
		var axis := on_line.cross(to_goal).normalized()
		reached = depth > to_muzzle.dot(barrel)
		_to_parents[index] = to_parent
		if reached and axis:
			var angle := on_line.angle_to(to_goal) / (count - index)
			_turns[index] = axis * angle
			total += (parent * axis).normalized() * (angle * signf(parent.determinant()))
			goal = pivot + parent * to_goal.rotated(axis, -angle)
		else:
			_turns[index] = Vector3.ZERO
	_chest = pose.origin
	return total if reached else Vector3.INF
