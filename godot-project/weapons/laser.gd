extends RayCast3D
## A beam straight down the barrel. It knows nothing of the aim, so it shows any miss.

@onready var _beam: Node3D = $Beam
@onready var _spread: Node3D = $Spread
@onready var _dot: Node3D = $Dot


func _ready() -> void:
	set_notify_transform(true)


# The gun moves after every `_process`, so a trace made there would be a frame late.
func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED and is_node_ready() and is_visible_in_tree():
		_trace()


func _trace() -> void:
	force_raycast_update()
	var end := to_local(get_collision_point()) if is_colliding() else target_position
	var length := maxf(end.length(), 0.01)
	_beam.scale.z = length
	# The cone and the dot grow with distance, or they would be thinner than a pixel.
	_spread.scale = Vector3.ONE * length
	_dot.scale = Vector3.ONE * (0.5 + length * 0.3)
	_dot.visible = is_colliding()
	_dot.position = end
