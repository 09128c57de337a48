class_name ScriptTurret
extends Node3D
## `TurretAimDrive`'s method for a hit-scan gun on a free ring, with its default motors.
##
## It reads the parts anew in each frame, allows for the barrel's offsets, says when it is on
## target, and aims again if something has moved by the end of the frame.

signal on_target_changed(on_target: bool)

const SPEEDS := Vector2(PI / 3.0, PI / 6.0)
const MIN_PITCH := -PI / 18.0
const MAX_PITCH := PI / 3.0
const ON_TARGET := PI / 360.0

var _hull: Node3D
var _turret: Node3D
var _gun: Node3D
var _muzzle: Node3D
var _target: Node3D
var _turret_rest: Transform3D
var _gun_rest: Transform3D
var _turret_shown: Transform3D
var _gun_shown: Transform3D
var _seen_hull: Transform3D
var _seen_point: Vector3
var _before := Vector2.INF
var _angles := Vector2.INF
var _delta := 0.0
var _is_on_target := false


func _init(figure: BenchTurret) -> void:
	_hull = figure
	_turret = figure.turret
	_gun = figure.gun
	_muzzle = figure.muzzles[0]
	_target = figure.target
	_turret_rest = _turret.transform
	_gun_rest = _gun.transform
	_turret_shown = _turret_rest
	_gun_shown = _gun_rest


func _enter_tree() -> void:
	ScriptFrameEnd.add_check(_aim_again)


func _exit_tree() -> void:
	ScriptFrameEnd.remove_check(_aim_again)


func _process(delta: float) -> void:
	_before = _angles
	_delta = delta
	_aim.call_deferred()


func _aim_again() -> void:
	if not _is_whole():
		return
	var is_moved := _hull.global_transform != _seen_hull or _target.global_position != _seen_point
	if is_moved or _turret.transform != _turret_shown or _gun.transform != _gun_shown:
		_aim()


func _is_whole() -> bool:
	return (
		is_instance_valid(_turret)
		and is_instance_valid(_gun)
		and is_instance_valid(_muzzle)
		and is_instance_valid(_target)
		and _muzzle.is_inside_tree()
		and _target.is_inside_tree()
	)


func _aim() -> void:
	if not _is_whole():
		return
	_turret_rest.origin = _turret.position
	_gun_rest.origin = _gun.position
	_seen_hull = _hull.global_transform
	_seen_point = _target.global_position
	if not (_seen_hull.is_finite() and _seen_point.is_finite()):
		return

	# The barrel as it was placed, in the hull's space.
	var up := basis.y.normalized()
	var pivot := _turret_rest * _gun_rest.origin
	var tip := _turret_rest * _gun_rest * _muzzle.transform
	var way := -tip.basis.z.normalized()
	var forward := way.slide(up).normalized()
	var right := forward.cross(up)
	var placed_pitch := atan2(way.dot(up), way.dot(forward))

	var point := _seen_hull.affine_inverse() * _seen_point
	var offset := point - _turret_rest.origin
	var level := Vector2(offset.dot(forward), -offset.dot(right))
	var aside := (tip.origin - _turret_rest.origin).dot(right)
	var ahead := sqrt(maxf(level.length_squared() - aside * aside, 0.0))
	var from_pivot := Vector2(
		ahead - (pivot - _turret_rest.origin).dot(forward), (point - pivot).dot(up)
	)
	var above := (tip.origin - pivot).dot(right.cross(way))
	var pitch := from_pivot.angle() - asin(above / maxf(from_pivot.length(), absf(above)))
	var goal := Vector2(level.angle() + atan2(aside, ahead), clampf(pitch, MIN_PITCH, MAX_PITCH))

	_angles = goal
	if _before.is_finite():
		var yaw := rotate_toward(_before.x, goal.x, SPEEDS.x * _delta)
		_angles = Vector2(yaw, move_toward(_before.y, goal.y, SPEEDS.y * _delta))
	var turret := Transform3D(Basis(up, _angles.x) * _turret_rest.basis, _turret_rest.origin)
	var hinge := (_turret_rest.basis.inverse() * right).normalized()
	var gun := Transform3D(
		Basis(hinge, _angles.y - placed_pitch) * _gun_rest.basis, _gun_rest.origin
	)
	if turret != _turret_shown:
		_turret_shown = turret
		_turret.transform = turret
	if gun != _gun_shown:
		_gun_shown = gun
		_gun.transform = gun

	tip = _muzzle.global_transform
	if _is_on_target != ((-tip.basis.z).angle_to(_seen_point - tip.origin) < ON_TARGET):
		_is_on_target = not _is_on_target
		on_target_changed.emit(_is_on_target)
