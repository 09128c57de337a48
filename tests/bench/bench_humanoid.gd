class_name BenchHumanoid
extends BenchFigure
## 60 bones, with a gun in each hand.

const SPINE: PackedStringArray = ["Spine", "Ribs", "Chest"]


func _build() -> void:
	_add_limb("", ["Root"], Vector3.ZERO, Vector3.ZERO)
	_add_limb("Root", ["Hips"], Vector3(0, 0.95, 0), Vector3.ZERO)
	_add_limb("Hips", SPINE, Vector3(0, 0.1, 0), Vector3(0, 0.15, 0))
	_add_limb("Chest", ["Neck", "Head", "Jaw"], Vector3(0, 0.15, 0), Vector3(0, 0.1, 0))
	for side: String in ["Right", "Left"]:
		var x := -1.0 if side == "Right" else 1.0
		var leg: PackedStringArray = [side + "Thigh", side + "Shin", side + "Foot"]
		_add_limb("Hips", leg, Vector3(0.1 * x, -0.05, 0), Vector3(0, -0.4, 0))
		var arm: PackedStringArray = [side + "Arm", side + "Forearm", side + "Hand"]
		_add_limb("Chest", arm, Vector3(0.2 * x, 0.1, 0), Vector3(0, -0.04, 0.15))
		for finger: int in 5:
			var joints: PackedStringArray = []
			for joint: int in 4:
				joints.append("%sFinger%d_%d" % [side, finger, joint])
			_add_limb(side + "Hand", joints, Vector3(0.01 * finger, 0, 0.05), Vector3(0, 0, 0.02))
		muzzles.append(_add_gun(side + "Hand"))


## Adds, as an extra, a corrector that turns only the spine, and skips when unseen.
func add_corrector(aim: Node3D) -> AimCorrector:
	var corrector := add_default_corrector(aim)
	corrector.bones = SPINE
	corrector.aim_pose = AimCorrector.POSE_AUTHORED
	corrector.arm_share = 0.0
	corrector.head_follow = 0.0
	corrector.skip_when_unseen = true
	return corrector


func add_default_corrector(aim: Node3D) -> AimCorrector:
	var corrector := AimCorrector.new()
	corrector.aim_node = aim.get_path()
	corrector.muzzle_node = muzzles[0].get_path()
	add_extra(corrector, skeleton)
	return corrector


## Adds, as an extra, a ray that looks straight ahead.
func add_ray() -> AimRay:
	var ray := AimRay.new()
	ray.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 1.6, 0))
	add_extra(ray, self)
	return ray


## The spine and the head look at the target, and the left hand reaches for the gun.
func add_engine_pose() -> void:
	add_look_ats(SPINE + PackedStringArray(["Head"]), false)
	var ik := TwoBoneIK3D.new()
	add_extra(ik, skeleton)
	ik.setting_count = 1
	ik.set_root_bone_name(0, "LeftArm")
	ik.set_middle_bone_name(0, "LeftForearm")
	ik.set_end_bone_name(0, "LeftHand")
	ik.set_target_node(0, ik.get_path_to(add_grip()))
	ik.set_pole_node(0, ik.get_path_to(self))


## A place on the gun that the left hand can reach.
func add_grip() -> Node3D:
	var grip := Node3D.new()
	add_extra(grip, muzzles[0])
	var shoulder := skeleton.get_bone_global_rest(skeleton.find_bone("LeftArm"))
	var hand := skeleton.get_bone_global_rest(skeleton.find_bone("RightHand"))
	var place := hand.affine_inverse() * (shoulder.origin + Vector3(-0.15, -0.05, 0.2))
	grip.position = muzzles[0].transform.affine_inverse() * place
	return grip


## At full influence, which is their cheapest, the lowest bone makes the whole turn. To share it
## along the spine as `AimCorrector` does, the lower ones need less.
func add_look_ats(bones: PackedStringArray, sharing: bool) -> void:
	for bone: String in bones:
		var look_at_modifier := LookAtModifier3D.new()
		add_extra(look_at_modifier, skeleton)
		look_at_modifier.bone_name = bone
		if sharing:
			look_at_modifier.influence = 1.0 / (bones.size() - bones.find(bone))
		look_at_modifier.target_node = look_at_modifier.get_path_to(target)
