extends RefCounted
## The trooper's bones, and ways to pose them. Everything is in the model's space:
## +Z is forward, +X is the trooper's left, and every limb rests hanging down.

const SIDES: Dictionary[String, float] = {"Left": 1.0, "Right": -1.0}

var _skeleton: Skeleton3D


static func new_skeleton() -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	_add_bone(skeleton, "Hips", "", Vector3(0, 0.96, 0))
	_add_bone(skeleton, "Spine", "Hips", Vector3(0, 0.08, 0))
	_add_bone(skeleton, "Chest", "Spine", Vector3(0, 0.12, 0))
	_add_bone(skeleton, "UpperChest", "Chest", Vector3(0, 0.13, 0))
	_add_bone(skeleton, "Neck", "UpperChest", Vector3(0, 0.2, 0))
	_add_bone(skeleton, "Head", "Neck", Vector3(0, 0.07, 0))
	for side in SIDES:
		var x := SIDES[side]
		# Both shoulders share a pivot, so pitching them together keeps both hands on the gun.
		_add_bone(skeleton, side + "Shoulder", "UpperChest", Vector3(0, 0.13, 0))
		_add_bone(skeleton, side + "UpperArm", side + "Shoulder", Vector3(0.24 * x, 0, 0))
		_add_bone(skeleton, side + "LowerArm", side + "UpperArm", Vector3(0, -0.29, 0))
		_add_bone(skeleton, side + "Hand", side + "LowerArm", Vector3(0, -0.27, 0))
		_add_bone(skeleton, side + "UpperLeg", "Hips", Vector3(0.1 * x, -0.04, 0))
		_add_bone(skeleton, side + "LowerLeg", side + "UpperLeg", Vector3(0, -0.42, 0))
		_add_bone(skeleton, side + "Foot", side + "LowerLeg", Vector3(0, -0.4, 0))
	skeleton.reset_bone_poses()
	return skeleton


## A rotation in degrees: yaw to the left, then pitch up, then roll to the right.
static func turn(yaw: float, pitch := 0.0, roll := 0.0) -> Basis:
	return Basis.from_euler(Vector3(-pitch, yaw, roll) * PI / 180.0)


static func _add_bone(skeleton: Skeleton3D, bone: String, parent: String, offset: Vector3) -> void:
	var index := skeleton.add_bone(bone)
	skeleton.set_bone_parent(index, skeleton.find_bone(parent))
	skeleton.set_bone_rest(index, Transform3D(Basis.IDENTITY, offset))


func _init(skeleton: Skeleton3D) -> void:
	_skeleton = skeleton


func shift(bone: String, offset: Vector3) -> void:
	var index := _skeleton.find_bone(bone)
	_skeleton.set_bone_pose_position(index, _skeleton.get_bone_rest(index).origin + offset)


func orient(bone: String, basis: Basis) -> void:
	var index := _skeleton.find_bone(bone)
	var parent := _pose(_skeleton.get_bone_parent(index)).basis
	_skeleton.set_bone_pose_rotation(index, (parent.inverse() * basis).get_rotation_quaternion())


## Two-bone IK: puts a hand or a foot at `goal`, with the elbow or knee towards `pole`.
func reach(bone: String, goal: Transform3D, pole: Vector3) -> void:
	var end := _skeleton.find_bone(bone)
	var lower := _skeleton.get_bone_parent(end)
	var upper := _skeleton.get_bone_parent(lower)
	var a := _skeleton.get_bone_rest(lower).origin.length()
	var b := _skeleton.get_bone_rest(end).origin.length()
	var root := _pose(upper).origin
	var span := minf(root.distance_to(goal.origin), a + b - 0.001)
	var along := root.direction_to(goal.origin)
	var hinge := pole.cross(along).normalized()
	var bend := acos((a * a + span * span - b * b) / (2.0 * a * span))
	var joint := root + along.rotated(hinge, -bend) * a
	if bone.ends_with("Hand"):
		hinge = -hinge  # Elbows bend the other way from knees.
	_point(upper, joint.direction_to(root), hinge)
	_point(lower, goal.origin.direction_to(joint), hinge)
	orient(bone, goal.basis)


func _point(index: int, up: Vector3, hinge: Vector3) -> void:
	orient(_skeleton.get_bone_name(index), Basis(hinge, up, hinge.cross(up)))


func _pose(index: int) -> Transform3D:
	if index < 0:
		return Transform3D.IDENTITY
	return _pose(_skeleton.get_bone_parent(index)) * _skeleton.get_bone_pose(index)
