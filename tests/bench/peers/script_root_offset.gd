class_name ScriptRootOffset
extends ScriptModifier
## The method of `RootOffsetModifier` in typed GDScript, at its default settings.
##
## It gives the node's poses on a scaled, tilted or mirrored body, on a carrier that turns, after a
## teleport and after a late move. It is written for speed, and has no other modes, queries,
## messages or saved state.

const RATE := log(2.0) / 0.2
const TELEPORT_DISTANCE := 2.0

var _carrier: Node3D
var _roots: PackedInt32Array
## What the last pass read.
var _world: Transform3D

## The history as the last frame left it, and as this frame's last pass did.
var _last_place := Vector3.INF
var _last_forward: Vector3
var _last_yaw := 0.0
var _place := Vector3.INF
var _forward: Vector3
var _yaw := 0.0


## `carrier` is the platform that the character is a child of, if there is one.
func _init(figure: BenchFigure, carrier: Node3D = null) -> void:
	_carrier = carrier
	_roots = figure.skeleton.get_parentless_bones()


func is_pose_stale() -> bool:
	if _skeleton.global_transform == _world:
		return false
	var shown := _yaw
	_step()
	return absf(angle_difference(shown, _yaw)) > NOTICEABLE


func _process_modification_with_delta(delta: float) -> void:
	var frame := Engine.get_process_frames()
	if frame != _frame:
		_frame = frame
		_elapsed = 0.0
		_last_place = _place
		_last_forward = _forward
		_last_yaw = _yaw
	_elapsed += delta
	_step()
	if absf(_yaw) < 1e-5:
		return
	var turn := Quaternion(Vector3.UP, _yaw * signf(_world.basis.determinant()))
	for root: int in _roots:
		_skeleton.set_bone_pose_rotation(root, turn * _skeleton.get_bone_pose_rotation(root))
		_skeleton.set_bone_pose_position(root, turn * _skeleton.get_bone_pose_position(root))


func _step() -> void:
	_world = _skeleton.global_transform
	var body := _world
	if _carrier:
		body = _carrier.global_transform.orthonormalized().inverse() * body
	var up := body.basis.y.normalized()
	_place = body.origin
	_forward = body.basis.z.slide(up).normalized()
	if not _place.distance_to(_last_place) <= TELEPORT_DISTANCE:
		_yaw = 0.0
		return
	var left := atan2(_last_forward.dot(up.cross(_forward)), _last_forward.dot(_forward))
	var exponent := RATE * _elapsed
	var kept := exp(-exponent)
	var kept_of_ramp := (1.0 - kept) / exponent if exponent > 0.0 else 1.0
	var held := angle_difference(0.0, _last_yaw + left) - left
	_yaw = angle_difference(0.0, held * kept + left * kept_of_ramp)
