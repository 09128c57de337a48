extends Sprite3D
## Marks the locked point. Its parent, the LockOnAimAssist, carries it there.


func _on_target_changed(target: Node3D) -> void:
	visible = target != null
