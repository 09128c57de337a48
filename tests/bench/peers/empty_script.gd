class_name EmptyScript
extends SkeletonModifier3D
## A modifier that the engine has to call, and that does nothing.


func _process_modification_with_delta(_delta: float) -> void:
	pass
