extends Controls
## Turns to each target in turn and fires a burst. Its AimRay has no camera, so it uses the eyes.

## It shoots at the nodes of this group.
@export var target_group := &"bot_targets"
@export var seconds_per_target := 2.5
@export var burst_seconds := 0.4
## Per second.
@export var turn_rate := 9.0

var _time := 0.0

@onready var _character: Character = get_parent()


func _process(delta: float) -> void:
	var targets := get_tree().get_nodes_in_group(target_group)
	if targets.is_empty():
		return
	_time += delta
	var target: Node3D = targets[int(_time / seconds_per_target) % targets.size()]
	var turn := _character.get_turn_to(target.global_position) * (1.0 - exp(-turn_rate * delta))
	yaw += turn.x
	pitch += turn.y
	var in_burst := fmod(_time, seconds_per_target) > seconds_per_target - burst_seconds
	firing = in_burst and _character.aim_ray.get_collider() == target
