extends Node3D
## Rocks the hull. The TurretAimDrive follows its aim_node, and needs no script.

var _time := 0.0

@onready var _hull: Node3D = $Hull


func _process(delta: float) -> void:
	_time += delta
	_hull.rotation = Vector3(
		0.06 * sin(2.0 * _time), 0.4 * sin(0.5 * _time), 0.06 * sin(3.0 * _time)
	)
