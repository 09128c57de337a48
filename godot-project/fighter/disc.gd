class_name Disc
extends HitBox
## Flies straight ahead until it hits something or runs out of range.

signal landed

@export var speed := 24.0
@export var range_left := 16.0


func _physics_process(delta: float) -> void:
	if strike():
		landed.emit()
		queue_free()
	elif has_overlapping_bodies() or range_left <= 0.0:
		queue_free()
	position -= basis.z * speed * delta
	range_left -= speed * delta
