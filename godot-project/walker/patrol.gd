extends Node
## Walks from waypoint to waypoint, and fires a burst at each target in turn.

## It walks to the nodes of this group, and shoots at those of the next.
@export var waypoint_group := &"patrol_waypoints"
@export var target_group := &"patrol_targets"
@export var seconds_per_target := 4.0
@export var burst_seconds := 1.0
@export var walker: Walker
@export var animation: AnimationPlayer

var _time := 0.0
var _waypoint := 0


func _process(delta: float) -> void:
	_time += delta
	_walk(get_tree().get_nodes_in_group(waypoint_group))
	_shoot(get_tree().get_nodes_in_group(target_group))
	animation.speed_scale = walker.speed / Walker.TOP_SPEED


func _walk(waypoints: Array[Node]) -> void:
	if waypoints.is_empty():
		return
	var waypoint: Node3D = waypoints[_waypoint % waypoints.size()]
	var way := walker.to_local(waypoint.global_position)
	walker.throttle = 1.0
	walker.steering = clampf(atan2(-way.x, -way.z) * 2.0, -1.0, 1.0)
	if way.length() < 8.0:
		_waypoint += 1


func _shoot(targets: Array[Node]) -> void:
	if targets.is_empty():
		return
	var target: Node3D = targets[int(_time / seconds_per_target) % targets.size()]
	if walker.stabilizer.aim_node != target.get_path():
		walker.stabilizer.aim_node = target.get_path()
	walker.cannons.firing = fmod(_time, seconds_per_target) > seconds_per_target - burst_seconds
