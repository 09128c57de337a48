class_name LeastTurn
extends SkeletonModifier3D
## Sets one bone to a constant, and works nothing out.

var _skeleton: Skeleton3D
var _bone: int


func _init(skeleton: Skeleton3D, bone: String) -> void:
	_skeleton = skeleton
	_bone = skeleton.find_bone(bone)


func _process_modification_with_delta(_delta: float) -> void:
	_skeleton.set_bone_pose_rotation(_bone, Quaternion.IDENTITY)
