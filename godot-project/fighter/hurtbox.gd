class_name Hurtbox
extends Area3D
## The part of a character that can be hit. A hit makes it flash and spark.

const SPARKS := preload("res://weapons/sparks.tscn")
const FLASH := preload("res://melee_yard/flash.tres")
const FLASH_SECONDS := 0.12

@export var flashing_mesh: MeshInstance3D

var hits := 0


func take_hit(from: Vector3) -> void:
	hits += 1
	var toward := to_local(from).slide(Vector3.UP).normalized()
	var sparks: CPUParticles3D = SPARKS.instantiate()
	sparks.position = toward * 0.35 + Vector3.UP * to_local(from).y
	sparks.amount = 36
	add_child(sparks)
	sparks.emitting = true

	flashing_mesh.material_overlay = FLASH
	var end_flash := flashing_mesh.set_material_overlay.bind(null)
	create_tween().tween_callback(end_flash).set_delay(FLASH_SECONDS)
