class_name Shell
extends RigidBody3D
## A shell or a grenade, which bursts on whatever it touches.

signal target_hit

@export var burst_scene: PackedScene


func _on_body_entered(body: Node) -> void:
	var target := body as Target
	if target:
		target.hit()
		target_hit.emit()
	var burst: CPUParticles3D = burst_scene.instantiate()
	burst.position = global_position
	add_sibling(burst)
	burst.restart()
	queue_free()
