class_name ScriptLock
extends Node3D
## A lock-on as most games write it. It takes a hurtbox's parent for the enemy, and measures to its
## origin. It notices that a target is freed, but not that its hurtbox is switched off.

const MAX_RANGE := 20.0
const BREAK_RANGE := 25.0
const MAX_ANGLE := deg_to_rad(60.0)
const LOST_SIGHT_TIME := 1.0

var target: Node3D

var _query := PhysicsShapeQueryParameters3D.new()
var _ray := PhysicsRayQueryParameters3D.new()
var _hidden_for := 0.0

@onready var _origin: Node3D = get_parent()


func _init(mask: int, obstacle_mask: int) -> void:
	top_level = true
	var sphere := SphereShape3D.new()
	sphere.radius = MAX_RANGE
	_query.shape = sphere
	_query.collision_mask = mask
	_query.collide_with_areas = true
	_query.collide_with_bodies = false
	_ray.collision_mask = obstacle_mask


func _process(_delta: float) -> void:
	if is_instance_valid(target):
		position = target.get_global_transform_interpolated().origin


func _physics_process(delta: float) -> void:
	if not is_instance_valid(target):
		return
	_ray.from = _origin.global_position
	_ray.to = target.global_position
	var is_seen := get_world_3d().direct_space_state.intersect_ray(_ray).is_empty()
	_hidden_for = 0.0 if is_seen else _hidden_for + delta
	if _hidden_for > LOST_SIGHT_TIME or _ray.from.distance_to(_ray.to) > BREAK_RANGE:
		target = null


func try_lock() -> Node3D:
	var space := get_world_3d().direct_space_state
	var center := _origin.global_position
	var forward := -_origin.global_basis.z
	_query.transform = _origin.global_transform
	_ray.from = center
	var best_angle := MAX_ANGLE
	for result: Dictionary in space.intersect_shape(_query, 2048):
		var hurtbox: Node3D = result.collider
		var angle := forward.angle_to(hurtbox.global_position - center)
		if angle < best_angle:
			_ray.to = hurtbox.global_position
			if space.intersect_ray(_ray).is_empty():
				target = hurtbox.get_parent()
				best_angle = angle
	return target


## Takes the nearest enemy on the screen that lies in `direction` from the present one.
func switch_target(direction: Vector2) -> Node3D:
	var space := get_world_3d().direct_space_state
	var to_view := _origin.global_transform.affine_inverse()
	var held := _on_screen(to_view * target.global_position)
	_query.transform = _origin.global_transform
	_ray.from = _origin.global_position
	var best: Node3D = null
	var best_step := INF
	for result: Dictionary in space.intersect_shape(_query, 2048):
		var hurtbox: Node3D = result.collider
		var way := to_view * hurtbox.global_position
		if Vector3.FORWARD.angle_to(way) > MAX_ANGLE:
			continue
		var step := (_on_screen(way) - held).dot(direction)
		if step > 0.0 and step < best_step and hurtbox.get_parent() != target:
			_ray.to = hurtbox.global_position
			if space.intersect_ray(_ray).is_empty():
				best = hurtbox.get_parent()
				best_step = step
	if best:
		target = best
	return best


func _on_screen(way: Vector3) -> Vector2:
	return Vector2(way.x, -way.y) / -way.z
