class_name ScriptStick
extends Node3D
## A stick assist as most games write it, at the player's eyes. It takes every target for a ball
## of one size, holds on to none, and depends on the frame rate.

const RADIUS := 0.5
const INNER := deg_to_rad(1.0)
const OUTER := deg_to_rad(5.0)

var _query := PhysicsShapeQueryParameters3D.new()
var _ray := PhysicsRayQueryParameters3D.new()
var _target: Node3D
var _angles := Vector2.ZERO


func _init(mask: int) -> void:
	var box := BoxShape3D.new()
	box.size = Vector3(19, 19, 50)
	_query.shape = box
	_query.collision_mask = mask
	_query.collide_with_areas = true
	_query.collide_with_bodies = false
	_ray.collision_mask = 1


func adjust_look(look: Vector2, move: Vector2, _delta: float) -> Vector2:
	var space := get_world_3d().direct_space_state
	var eyes := global_position
	var forward := -global_basis.z
	_query.transform = global_transform.translated_local(Vector3(0, 0, -25))
	_ray.from = eyes
	var last := _target
	var best_gap := OUTER
	_target = null
	for result: Dictionary in space.intersect_shape(_query, 2048):
		var target: Node3D = result.collider
		var way := target.global_position - eyes
		var gap := forward.angle_to(way) - atan2(RADIUS, way.length())
		if gap < best_gap:
			_ray.to = eyes + way
			if space.intersect_ray(_ray).is_empty():
				_target = target
				best_gap = gap
	if _target == null:
		return look

	var to := _target.global_position - eyes
	var angles := Vector2(atan2(-to.x, -to.z), asin(to.normalized().y))
	var drift := angles - _angles if _target == last and (look or move) else Vector2.ZERO
	_angles = angles
	var weight := 1.0 - smoothstep(INNER, OUTER, best_gap)
	return look * (1.0 - 0.5 * weight) + drift * 0.6 * weight
