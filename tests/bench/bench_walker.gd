class_name BenchWalker
extends BenchFigure
## 13 bones, with guns 6 m apart, and a sight.

static var _arms: Array[WalkerArm] = []

var sight := Node3D.new()


func _build() -> void:
	add_child(sight)
	_add_limb("", ["Root"], Vector3.ZERO, Vector3.ZERO)
	_add_limb("Root", ["Hips", "Waist", "Torso", "Cockpit"], Vector3.UP, Vector3.UP * 0.4)
	for side: String in ["Right", "Left"]:
		var x := -1.0 if side == "Right" else 1.0
		_add_limb("Hips", [side + "Thigh", side + "Shin"], Vector3(x, 0, 0), Vector3.DOWN * 0.4)
		_add_limb(
			"Torso", [side + "Ring", side + "Gun"], Vector3(2.5 * x, 0, 0), Vector3(0.5 * x, 0.3, 0)
		)
		muzzles.append(_add_gun(side + "Gun"))


## Adds one as an extra, with both arms on gimbals. Walkers share the arms' resources, as the
## instances of a scene do, unless they are to have their own.
func add_stabilizer(own_arms := false) -> void:
	var stabilizer := WalkerTorsoStabilizer.new()
	stabilizer.pelvis_bone = "Hips"
	stabilizer.torso_bone = "Torso"
	stabilizer.sight_node = sight.get_path()
	if _arms.is_empty() or own_arms:
		_arms = [_make_arm("Right"), _make_arm("Left")]
	stabilizer.arms = _arms.duplicate()
	add_extra(stabilizer, skeleton)


static func _make_arm(side: String) -> WalkerArm:
	var arm := WalkerArm.new()
	arm.bone = side + "Gun"
	arm.yaw_bone = side + "Ring"
	arm.muzzle_node = "../%sGun/Muzzle" % side
	return arm
