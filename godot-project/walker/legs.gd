class_name Legs
extends SkeletonModifier3D
## Poses the pelvis and the legs. It stands above the stabilizer in the tree, so it runs first.

const ANKLE := Vector3(0.0, 0.65, 0.0)

@export var gait: Gait
@export var left_foot: Foothold
@export var right_foot: Foothold


## Bends the leg on one `side` so that it stands on `sole`, which is in the skeleton's space.
static func reach(skeleton: Skeleton3D, side: String, sole: Transform3D) -> void:
	var thigh := skeleton.find_bone(side + "Thigh")
	var shin := skeleton.find_bone(side + "Shin")
	var foot := skeleton.find_bone(side + "Foot")
	var upper := skeleton.get_bone_rest(shin).origin.length()
	var lower := skeleton.get_bone_rest(foot).origin.length()
	var hip := skeleton.get_bone_global_pose(thigh).origin
	var leg := (sole * ANKLE - hip).limit_length(upper + lower - 0.01)

	# The law of cosines gives the angle at the hip. The knee bends backwards, like a bird's.
	var cosine := (
		(upper * upper + leg.length_squared() - lower * lower) / (2.0 * upper * leg.length())
	)
	var hinge := Vector3.RIGHT.slide(leg.normalized()).normalized()
	var knee := hip + leg.normalized().rotated(hinge, acos(cosine)) * upper
	skeleton.set_bone_global_pose(thigh, _span(hip, knee, hinge))
	skeleton.set_bone_global_pose(shin, _span(knee, hip + leg, hinge))
	skeleton.set_bone_global_pose(foot, Transform3D(sole.basis, hip + leg))


## The pose of a bone that runs down its own -Y.
static func _span(from: Vector3, to: Vector3, hinge: Vector3) -> Transform3D:
	var up := to.direction_to(from)
	return Transform3D(hinge, up, hinge.cross(up), from)


# A skeleton may update twice in a frame, so the gait moves on in `_process` and is only read here.
func _process_modification_with_delta(_delta: float) -> void:
	var skeleton := get_skeleton()
	var from_world := skeleton.global_transform.affine_inverse()
	skeleton.set_bone_global_pose(skeleton.find_bone("Pelvis"), gait.get_pelvis())
	reach(skeleton, "Left", from_world * left_foot.sole)
	reach(skeleton, "Right", from_world * right_foot.sole)
