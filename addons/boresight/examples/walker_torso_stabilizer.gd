extends Node3D
## Stands in for a walk clip of one second, and aims as a bot does.

var _phase := 0.0

@onready var _skeleton: Skeleton3D = $Walker/Skeleton3D
@onready var _stabilizer: WalkerTorsoStabilizer = $Walker/Skeleton3D/WalkerTorsoStabilizer
@onready var _target: Node3D = $Target
@onready var _pelvis := _skeleton.find_bone("Pelvis")


func _ready() -> void:
	# After the target has moved.
	process_priority = 1


func _process(delta: float) -> void:
	_phase += TAU * delta
	var bob := Vector3.UP * 0.12 * sin(2.0 * _phase)
	_skeleton.set_bone_pose_position(_pelvis, _skeleton.get_bone_rest(_pelvis).origin + bob)
	_skeleton.set_bone_pose_rotation(_pelvis, Quaternion(Vector3.BACK, 0.08 * sin(_phase)))
	_stabilizer.aim_at(_target.global_position)
