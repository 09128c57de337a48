class_name Tracer
extends Node3D
## A streak that shrinks from the muzzle to where the shot landed. Its mesh is 1 m long.

@export var seconds := 0.1


func fly(from: Vector3, to: Vector3) -> void:
	position = to
	quaternion = Quaternion(Vector3.BACK, to.direction_to(from))
	scale.z = maxf(from.distance_to(to), 0.01)
	var tween := create_tween()
	tween.tween_property(self, ^"scale:z", 0.01, seconds).set_trans(Tween.TRANS_QUAD)
	tween.tween_callback(queue_free)
