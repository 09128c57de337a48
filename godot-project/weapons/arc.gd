extends MultiMeshInstance3D
## Dots along a grenade's path from this muzzle. It knows nothing of the aim, so it shows any miss.

const MAX_DOTS := 100

@export var launcher: Launcher

var _gravity: float = ProjectSettings.get_setting("physics/3d/default_gravity")
var _damping: float = ProjectSettings.get_setting("physics/3d/default_linear_damp")
var _query := PhysicsRayQueryParameters3D.new()


func _ready() -> void:
	multimesh.instance_count = MAX_DOTS
	_query.collision_mask = 1
	set_notify_transform(true)


# The gun moves after every `_process`, so an arc drawn there would be a frame late.
func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED and is_node_ready() and is_visible_in_tree():
		_trace()


func _trace() -> void:
	var velocity := -global_basis.z * launcher.projectile_speed
	_query.to = global_position
	for dot in MAX_DOTS:
		# The dots spread and grow with distance, so that they look even from behind the gun.
		var seconds := 0.005 + dot * 0.001
		var change := (Vector3.DOWN * _gravity - velocity * _damping) * seconds
		_query.from = _query.to
		_query.to += (velocity + change / 2.0) * seconds
		velocity += change
		var hit := get_world_3d().direct_space_state.intersect_ray(_query)
		var point: Vector3 = hit.get("position", _query.to)
		var size := Basis.from_scale(Vector3.ONE * (0.7 + point.distance_to(global_position) * 0.2))
		multimesh.set_instance_transform(dot, Transform3D(size, to_local(point)))
		multimesh.visible_instance_count = dot + 1
		if hit:
			return
