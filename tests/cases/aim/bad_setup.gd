extends TestCase
## Each fault gives one message and an untouched pose, and the node works again once it is mended.


func test_a_bad_property_is_explained():
	var faults = [
		["bones", ["Spine", "Chets"], 'did you mean "Chest"?'],
		["bones", ["Tail"], "no such bone"],
		["bones", ["Chest", "Spine"], "lowest first"],
		["bones", ["Chest", "Chest"], "each bone once"],
		["bones", ["LeftArm"], "does not carry"],
		["bone_weights", [1.0], "1 entries for 3 bones (Spine, Ribs, Chest)"],
		["bone_weights", [0.0, 0.0, 0.0], "all zeros"],
		["bone_weights", [1.0, -0.5, 1.0], "negative"],
		["bone_weights", [1.0, NAN, 1.0], "not finite"],
		["aim_node", ^"Nowhere", "no node is there"],
		["aim_node", ^"/root", "which is a Window"],
		["muzzle_node", ^"../..", "does not follow a bone"],
		["muzzle_axis", Vector3.ZERO, "is zero"],
		["muzzle_axis", Vector3(NAN, 0, 1), "not finite"],
		["up_axis", Vector3(INF, 0, 0), "not finite"],
		["forward_axis", Vector3.UP, "parallel"],
		["aim_pose", 7, "POSE_AUTO"],
	]
	for amount in [
		"max_angle",
		"cutoff_factor",
		"interp_speed",
		"steadiness",
		"min_distance",
		"max_pitch",
		"max_yaw"
	]:
		for value in [-1.0, NAN, INF]:
			faults.append([amount, value, "0 or more"])
	for fault in faults:
		var gunner = Gunner.new(self)
		var good = gunner.corrector.get(fault[0])
		await frames(2)
		gunner.corrector.set(fault[0], fault[1])
		await _check_explained(gunner, [fault[0], fault[2]])
		gunner.corrector.set(fault[0], good)
		await _check_works(gunner)
		gunner.free()


func test_a_misspelt_muzzle_bone_is_explained():
	var gunner = Gunner.new(self, {"properties": {"muzzle_node": ^"", "muzzle_bone": "right_hand"}})
	await _check_explained(gunner, ["muzzle_bone", 'did you mean "RightHand"?'])


func test_a_path_that_was_never_set_is_explained():
	for property in ["aim_node", "muzzle_node"]:
		var gunner = Gunner.new(self, {"properties": {property: ^""}})
		await _check_explained(gunner, [property, "is empty"])
		gunner.free()


func test_a_freed_target_is_listed_and_a_new_one_is_found():
	var gunner = Gunner.new(self)
	gunner.target.name = "Enemy"
	gunner.aim_at(gunner.target)
	await frames(2)
	gunner.target.free()
	await _check_listed(gunner, ["aim_node", "freed"])
	gunner.target = Probe.under(self, Transform3D(Basis(), gunner.ahead(5)))
	gunner.target.name = "Enemy"
	await _check_works(gunner)


func test_a_freed_gun_is_listed():
	var gunner = Gunner.new(self)
	var gun = gunner.muzzle.get_parent()
	gunner.muzzle = gunner.add_gun(0.0)
	await frames(2)
	gun.queue_free()
	await frame()
	await _check_listed(gunner, ["muzzle_node", "freed"])


func test_a_dead_character_may_lose_its_gun_and_target_in_silence():
	var gunner = Gunner.new(self)
	await frames(2)
	gunner.corrector.dead = true
	gunner.target.free()
	await frames(2)
	check_at_least(gunner.turn(), 5.0, "turn still fading")
	gunner.muzzle.free()
	await frames(5)
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")


func test_a_muzzle_on_another_skeleton_is_explained():
	var gunner = Gunner.new(self)
	gunner.corrector.muzzle_node = gunner.corrector.get_path_to(Gunner.new(self).muzzle)
	await _check_explained(gunner, ["muzzle_node", "another skeleton"])


func test_a_muzzle_cut_off_by_a_plain_node_is_explained():
	var gunner = Gunner.new(self)
	var loose = Probe.under(add(Node.new(), gunner.muzzle))
	gunner.corrector.muzzle_node = gunner.corrector.get_path_to(loose)
	await _check_explained(gunner, ["muzzle_node", "only Node3Ds between"])


func test_a_gun_that_is_dropped_by_top_level_is_listed():
	var gunner = Gunner.new(self)
	var gun = gunner.muzzle.get_parent()
	await frames(2)
	var held = gun.transform
	gun.top_level = true
	await _check_listed(gunner, ["muzzle_node", "top_level"])
	gun.top_level = false
	gun.transform = held
	await _check_works(gunner)


func test_a_broken_transform_is_explained():
	for fault in ["aim_node", "skeleton", "muzzle"]:
		var gunner = Gunner.new(self)
		gunner.target.set_notify_transform(false)
		await frames(2)
		var node = {"aim_node": gunner.target, "skeleton": gunner.model, "muzzle": gunner.muzzle}[fault]
		var good = node.transform
		node.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		if fault == "aim_node":
			node.position.x = NAN
		else:
			node.basis = Basis.from_scale(Vector3.ZERO)
		await _check_explained(gunner, [fault])
		node.transform = good
		await _check_works(gunner)


func test_a_bad_ray_is_explained_once_by_the_ray():
	for fault in [
		["max_range", NAN, "max_range"],
		["max_range", -1.0, "max_range"],
		["source", 9, "SOURCE_EYES"],
		["source", AimRay.SOURCE_CAMERA, "camera_node is empty"],
	]:
		var gunner = Gunner.new(self)
		gunner.aim_at(gunner.ray)
		gunner.ray.set(fault[0], fault[1])
		await _check_explained(gunner, ["AimRay", fault[2]])
		check(gunner.ray.get_aim_point().is_finite(), "the aim point is not finite")


func test_a_ray_whose_camera_is_freed_says_so_and_uses_the_eyes():
	var gunner = Gunner.new(self)
	var camera = Props.camera(gunner)
	gunner.ray.camera_node = gunner.ray.get_path_to(camera)
	gunner.aim_at(gunner.ray)
	await frames(2)
	camera.free()
	await seconds(1.5)
	check_one_warning(["AimRay", "camera_node", "freed"])
	check_at_most(gunner.muzzle.miss(gunner.ahead(100)), 0.01, "miss")


func test_a_corrector_with_no_skeleton_is_explained():
	var corrector = add(AimCorrector.new())
	corrector.aim_node = ^".."
	await frames(5)
	check_one_warning(["AimCorrector", "not a Skeleton3D"])
	check_equal(corrector.get_status(), AimCorrector.STATUS_INVALID, "the status")


func test_nodes_outside_the_tree_answer_without_an_error():
	var corrector = AimCorrector.new()
	var ray = AimRay.new()
	check_equal(corrector.get_muzzle_transform(), Transform3D(), "the muzzle")
	check_equal(corrector.get_muzzle_blocker(), {}, "the blocker")
	check_equal(corrector.get_miss_angle(), 0.0, "the miss")
	check(corrector.load_state(corrector.save_state()), "it refused its own state")
	check(not ray.is_colliding(), "it collides")
	corrector.free()
	ray.free()


func test_a_fault_that_comes_and_goes_is_told_once():
	var gunner = Gunner.new(self)
	for i in 100:
		gunner.corrector.max_angle = -1.0 - i if i % 2 else 0.4
		await frame()
	check_one_warning(["max_angle"])


func test_a_rebuilt_skeleton_and_a_moved_attachment_are_followed():
	var gunner = Gunner.new(self, {"properties": {"bones": ["Chest"]}})
	await frames(2)
	gunner.skeleton.set_bone_name(4, "Breast")
	await _check_explained(gunner, ['"Chest"'])
	gunner.skeleton.set_bone_name(4, "Chest")
	gunner.muzzle.get_parent().get_parent().bone_name = "LeftHand"
	await _check_works(gunner)


func test_a_wrong_barrel_axis_is_suggested():
	var gunner = Gunner.new(self)
	var marker = Probe.under(gunner.muzzle, Transform3D(Basis(Vector3.UP, PI / 2), Vector3.ZERO))
	gunner.corrector.muzzle_node = gunner.corrector.get_path_to(marker)
	await seconds(3.0)
	var warning = check_one_warning(["muzzle_axis", "(1, 0, 0)"])
	check_equal(Array(gunner.corrector.get_setup_problems()), [warning], "the problems")
	gunner.corrector.muzzle_axis = Vector3.RIGHT
	await _check_works(gunner)


func test_a_reload_is_not_taken_for_a_wrong_axis():
	for start in [0.0, 75.0]:
		var gunner = Gunner.new(self)
		gunner.model.play_turn(
			"RightHand", Vector3.UP, {0.0: start, 0.3: 75.0, 4.0: 75.0, 4.3: 0.0}
		)
		await seconds(3.5)
		check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")
		await _check_works(gunner, 2.0)


func _check_explained(gunner, parts):
	await check_explained(gunner.corrector, parts + [str(gunner.name)])
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_INVALID, "the status")
	check(gunner.corrector.get_muzzle_transform().is_finite(), "the muzzle is not finite")
	check(gunner.turn() < 1e-3, "the gun is still drawn turned")


## What is normal in a game eases out, and is not logged.
func _check_listed(gunner, parts):
	await frames(2)
	check_at_least(gunner.turn(), 5.0, "turn still fading")
	await seconds(1.5)
	var problems = Array(gunner.corrector.get_setup_problems())
	check(problems.size() == 1 and parts.all(problems[0].contains), "it lists %s" % [problems])
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_INVALID, "the status")
	check(gunner.turn() < 1e-3, "the gun is still drawn turned")


func _check_works(gunner, after = 1.0):
	await seconds(after)
	check(gunner.miss() <= 0.01, "the miss is %s once mended" % gunner.miss())
	check_equal(gunner.corrector.get_setup_problems().size(), 0, "the number of problems")
