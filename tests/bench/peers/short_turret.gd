class_name ShortTurret
extends Node
## The short script that a user would write: two motors with speeds and stops, and a lead. It allows
## for no offset of the barrel, and does not aim again after a late move.

const SHELL_SPEED := 100.0
const YAW_SPEED := PI / 3.0
const PITCH_SPEED := PI / 6.0
const MIN_PITCH := -PI / 18.0
const MAX_PITCH := PI / 3.0

var _hull: Node3D
var _turret: Node3D
var _gun: Node3D
var _target: Node3D
var _last_point: Vector3


func _init(figure: BenchTurret) -> void:
	_hull = figure
	_turret = figure.turret
	_gun = figure.gun
	_target = figure.target
	_last_point = _target.global_position


func _process(delta: float) -> void:
	if not is_instance_valid(_target):
		return
	var point := _target.global_position
	var velocity := (point - _last_point) / delta
	_last_point = point
	var pivot := _gun.global_position
	var lead := point + velocity * pivot.distance_to(point) / SHELL_SPEED
	var way := (lead - pivot) * _hull.global_basis
	var pitch := clampf(atan2(way.y, Vector2(way.x, way.z).length()), MIN_PITCH, MAX_PITCH)
	_turret.rotation.y = rotate_toward(_turret.rotation.y, atan2(-way.x, -way.z), YAW_SPEED * delta)
	_gun.rotation.x = move_toward(_gun.rotation.x, pitch, PITCH_SPEED * delta)
