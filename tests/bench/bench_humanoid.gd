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
