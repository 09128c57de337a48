extends TestCase
## Each fault gives one message. One in an arm leaves the other arms working.

const FAR := Mech.EYE + Vector3(0, 0, -50)


func test_a_bad_property_is_explained():
	var faults = [
		["torso_bone", "Root", "is not under pelvis_bone"],
		["torso_bone", "Pelvis", "is not under pelvis_bone"],
		["pelvis_bone", "Pelvic", 'did you mean "Pelvis"?'],
		["pelvis_bone", "", "no bone name"],
		["posture_node", ^"Nowhere", "no node is there"],
		["sight_node", ^"../..", "above it"],
		["sight_node", ^".", "this node"],
		["min_pitch", 1.2, "Swap them"],
		["max_pitch", NAN, "not a finite number"],
		["min_range", 2000.0, "Swap them"],
		["eye_offset", Vector3(0, INF, 0), "not finite"],
	]
	for property in ClassDB.class_get_property_list("WalkerTorsoStabilizer", true):
		if property.type == TYPE_FLOAT and "pitch" not in property.name:
			faults.append([property.name, [-1.0, NAN, INF][faults.size() % 3], "0 or more"])
	for fault in faults:
		var mech = Mech.new(self, {"properties": {"max_range": 50.0}})
		var good = mech.stabilizer.get(fault[0])
		await frames(2)
		mech.stabilizer.set(fault[0], fault[1])
		await check_explained(mech.stabilizer, [fault[0], fault[2], str(mech.name)])
		mech.stabilizer.set(fault[0], good)
		await _check_works(mech)
		mech.free()


func test_a_bad_arm_is_explained_and_the_other_keeps_working():
	for fault in [
		["bone", "RightGum", 'did you mean "RightGun"?'],
		["bone", "Leg", 'is not under "RightRing"'],
		["yaw_bone", "Waist", 'is not under "Torso"'],
		["yaw_bone", "LeftGun", "an earlier arm"],
		["muzzle_node", null, "not under the arm's bone"],
		["muzzle_node", ^"Nowhere", "no node is there"],
		["muzzle_axis", Vector3.ZERO, "is zero"],
	]:
		var mech = Mech.new(self, {"properties": {"max_range": 50.0}})
		var arm = mech.stabilizer.arms[1]
		var good = arm.get(fault[0])
		await frames(2)
		arm.set(fault[0], mech.stabilizer.arms[0].muzzle_node if fault[1] == null else fault[1])
		await _check_one_arm_is_out(mech, [fault[0], fault[2]])
		arm.set(fault[0], good)
		await _check_works(mech)
		mech.free()


func test_a_gun_that_is_dropped_by_top_level_is_explained():
	var mech = Mech.new(self, {"properties": {"max_range": 50.0}})
	var gun = mech.muzzles[1]
	var held = gun.transform
	await frames(2)
	gun.top_level = true
	gun.basis = Basis()
	await _check_one_arm_is_out(mech, ["muzzle_node", "top_level"])
	gun.top_level = false
	gun.transform = held
	await _check_works(mech)


func test_an_empty_slot_and_a_freed_gun_are_explained():
	var mech = Mech.new(self, {"properties": {"max_range": 50.0}})
	var arm = mech.stabilizer.arms[1]
	await frames(2)
	mech.stabilizer.arms[1] = null
	await _check_one_arm_is_out(mech, ["empty"])
	mech.stabilizer.arms[1] = arm
	await _check_works(mech)
	mech.muzzles[1].free()
	mech.muzzles[1] = mech.model.probe("RightGun", Transform3D(Basis(Vector3.UP, PI), Vector3.ZERO))
	await _check_one_arm_is_out(mech, ["freed"])


func test_a_freed_sight_or_posture_node_is_explained():
	for property in ["sight", "posture"]:
		var mech = Mech.new(self)
		mech.use_posture_node()
		await frames(2)
		mech.get(property).free()
		await check_explained(mech.stabilizer, [property + "_node", "freed"])


func test_bad_arguments_are_explained_once_and_change_nothing():
	var mech = Mech.new(self, {"properties": {"max_range": 50.0}})
	for call in [
		["add_aim_input", [NAN, 0.0]],
		["set_aim_angles", [0.0, INF]],
		["aim_at", [Vector3(NAN, 0, 0)]],
		["get_muzzle_transform", [2]],
	]:
		for i in 3:
			mech.stabilizer.callv(call[0], call[1])
			await frame()
		check_one_warning([call[0]])
	await _check_works(mech)


func _check_one_arm_is_out(mech, parts):
	await frames(10)
	var warning = check_one_warning(parts + ["arms[1]"])
	check_equal(Array(mech.stabilizer.get_setup_problems()), [warning], "the problems")
	check(mech.muzzles[0].miss(FAR) < 0.01, "the good arm misses")
	check_near(mech.muzzles[1].forward(), Vector3.FORWARD, 1e-5, "the bad arm")


func _check_works(mech):
	await frames(3)
	check(mech.miss(FAR) <= 0.01, "the miss is %s once mended" % mech.miss(FAR))
	check_equal(mech.stabilizer.get_setup_problems().size(), 0, "the number of problems")
