extends Node3D
## Sweeps the view from side to side, and puts a dot where a shot would land.

var _time := 0.0

@onready var _player: Node3D = $Player
@onready var _aim_ray: AimRay = $Player/AimRay
@onready var _dot: Node3D = $Dot


func _process(delta: float) -> void:
	_time += delta
	_player.rotation.y = 0.4 * sin(_time)
	_dot.global_position = _aim_ray.get_aim_point()
