class_name Grenade
extends RigidBody3D
## Flies with the project's default gravity and damping, and bursts on whatever it touches.

signal target_hit

const BURST := preload("burst.tscn")


func _on_body_entered(body: Node) -> void:
	var target := body as Target
	if target:
		target.hit()
		target_hit.emit()
	var burst: CPUParticles3D = BURST.instantiate()
	burst.position = global_position
	add_sibling(burst)
	burst.restart()
	queue_free()
