class_name Dummy
extends Area3D
## A training dummy, and its hurtbox. A hit makes it flash, spark and rock back.

const SPARKS := preload("res://weapons/sparks.tscn")
const FLASH := preload("res://melee_yard/flash.tres")
const ROCK := deg_to_rad(24.0)

var hits := 0

var _rocking: Tween

@onready var _model: Node3D = $Model
@onready var _torso: MeshInstance3D = $Model/Torso


func take_hit(from: Vector3) -> void:
	hits += 1
	var toward := to_local(from).slide(Vector3.UP).normalized()
	var sparks: CPUParticles3D = SPARKS.instantiate()
	sparks.position = toward * 0.35 + Vector3.UP * to_local(from).y
	sparks.amount = 36
	add_child(sparks)
	sparks.emitting = true

	_model.rotation = toward.cross(Vector3.UP) * ROCK
	_torso.material_overlay = FLASH
	if _rocking:
		_rocking.kill()
	_rocking = create_tween().set_trans(Tween.TRANS_ELASTIC).set_ease(Tween.EASE_OUT)
	_rocking.tween_interval(0.12)
	_rocking.tween_callback(_torso.set_material_overlay.bind(null))
	_rocking.tween_property(_model, ^"rotation", Vector3.ZERO, 1.2)
