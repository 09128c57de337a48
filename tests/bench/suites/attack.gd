extends BenchSuite
## One call among 5 to 1,000 targets, beside the same query and a plain loop in typed GDScript.

const CALLS := 10

var _character := CharacterBody3D.new()
var _assist := AttackAimAssist.new()
var _attack := AimAssistParameters.new()
var _query := PhysicsShapeQueryParameters3D.new()
var _ray := PhysicsRayQueryParameters3D.new()
var _random := RandomNumberGenerator.new()
var _count := 0


func run() -> void:
	var volume := SphereShape3D.new()
	volume.radius = 10.0
	_attack.shape = volume
	_assist.collision_mask = HURT
	_query.shape = volume
	_query.collision_mask = HURT
	_query.collide_with_areas = true
	_query.collide_with_bodies = false
	_ray.collision_mask = 1
	_random.seed = 4
	add_child(_character)
	_character.add_child(_assist)

	print("\nAttack: µs for one try_retarget_character(), median\n")
	print("| Targets | AttackAimAssist | Typed GDScript | Ratio (quartiles) |\n|---|---|---|---|")
	var by_node := _from_rest.bind(_assist.try_retarget_character.bind(_character, _attack))
	var by_script := _from_rest.bind(_retarget_by_script)
	for count: int in [5, 10, 100, 1000]:
		while _count < count:
			_add_target()
		await settle_physics()
		var title := "try_retarget_character(), %d targets / typed GDScript" % count
		print("| %d | %s |" % [count, compare_calls(by_node, by_script, CALLS, title)])


func _from_rest(retarget: Callable) -> Node3D:
	_character.basis = Basis()
	return retarget.call()


## What most games write. It measures to origins, not surfaces, and its result depends on the order.
func _retarget_by_script() -> Node3D:
	var space := get_world_3d().direct_space_state
	var center := _character.global_position
	var forward := -_character.global_basis.z
	_query.transform = _character.global_transform
	_ray.from = center
	var max_angle := _attack.max_angle
	var similar_distance := _attack.similar_distance
	var best: Node3D = null
	var best_distance := INF
	var best_angle := INF
	for result: Dictionary in space.intersect_shape(_query, 2048):
		var target: Node3D = result.collider
		var way := target.global_position - center
		var angle := forward.angle_to(way.slide(Vector3.UP))
		_ray.to = center + way
		if angle > max_angle or space.intersect_ray(_ray):
			continue
		var distance := way.length()
		var is_similar := absf(distance - best_distance) < similar_distance
		if angle < best_angle if is_similar else distance < best_distance:
			best = target
			best_distance = distance
			best_angle = angle
	_character.look_at(best.global_position)
	return best


func _add_target() -> void:
	var way := Vector3.FORWARD.rotated(Vector3.UP, _random.randf_range(-1.5, 1.5))
	add_hurtbox(way * _random.randf_range(2.0, 9.0))
	_count += 1
