class_name Pit
extends Area3D
## Puts whoever falls in back on the floor.

@export var way_out: Node3D

var falls := 0


func _on_body_entered(body: Node3D) -> void:
	if body.has_method(&"teleport"):
		falls += 1
		body.call(&"teleport", way_out.global_transform)
