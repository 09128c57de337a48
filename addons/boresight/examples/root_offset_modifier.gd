extends Node3D
## Snaps the body to a new facing. The RootOffsetModifier in the skeleton needs no script.

@onready var _body: Node3D = $Body


func _snap() -> void:
	_body.rotate_y(PI / 2.0)
