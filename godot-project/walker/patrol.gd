extends Node
## Walks from waypoint to waypoint, and fires a burst at each target in turn.

## It walks to the nodes of this group, and shoots at those of the next.
@export var waypoint_group := &"patrol_waypoints"
@export var target_group := &"patrol_targets"
@export var seconds_per_target := 4.0
@export var burst_seconds := 1.0
## How quickly the gunner swings to the next target, per second.
@export var swing_rate := 5.0
@export var walker: Walker
@export var animation: AnimationPlayer

var _time := 0.0
var _waypoint := 0
var _aim_point := Vector3.ZERO


func _process(delta: float) -> void:
	_time += delta
	_walk(get_tree().get_nodes_in_group(waypoint_group))
	_shoot(get_tree().get_nodes_in_group(target_group), delta)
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


func _shoot(targets: Array[Node], delta: float) -> void:
	if targets.is_empty():
		return
	var target: Node3D = targets[int(_time / seconds_per_target) % targets.size()]
	_aim_point = _aim_point.lerp(target.global_position, 1.0 - exp(-swing_rate * delta))
	walker.stabilizer.aim_at(_aim_point)
	walker.cannons.firing = fmod(_time, seconds_per_target) > seconds_per_target - burst_seconds
