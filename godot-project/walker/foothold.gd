class_name Foothold
extends Node3D
## Where one foot belongs. It stays planted in the world, then swings to the ground ahead.

## The share of the cycle that a foot spends in the air.
const SWING := 0.45
const LIFT := 0.9
## Further from its place than any stride takes it, so the walker must have been teleported.
const LOST := 5.0

@export var gait: Gait
## When in the cycle this foot lifts.
@export var lift_phase := 0.0

## The sole, in the world.
var sole := Transform3D.IDENTITY

var _planted := Transform3D.IDENTITY

@onready var _ground: RayCast3D = $Ground


func _process(_delta: float) -> void:
	var swing := fposmod(gait.phase - lift_phase, 1.0) / SWING
	if sole.origin.distance_to(global_position) > LOST:
		_planted = _find_ground(0.0)
		sole = _planted
	elif swing < 1.0:
		# It lands as far ahead of the hip as it will be behind when it lifts again.
		var seconds_ahead := ((1.0 - swing) * SWING + (1.0 - SWING) / 2.0) * Gait.PERIOD
		var landing := _find_ground(gait.walker.speed * seconds_ahead)
		var lift := minf(_planted.origin.distance_to(landing.origin) * 0.4, LIFT)
		sole = _planted.interpolate_with(landing, smoothstep(0.0, 1.0, swing))
		sole.origin.y += lift * sin(swing * PI)
	elif sole != _planted:
		_ground.global_position = sole.origin + Vector3.UP * 3.0
		_planted = _trace()
		sole = _planted


func _find_ground(ahead: float) -> Transform3D:
	_ground.position = Vector3(0.0, 3.0, ahead)
	return _trace()


func _trace() -> Transform3D:
	_ground.force_raycast_update()
	if not _ground.is_colliding():
		return global_transform
	var slope := Basis(Quaternion(Vector3.UP, _ground.get_collision_normal()))
	return Transform3D(slope * global_basis, _ground.get_collision_point())
