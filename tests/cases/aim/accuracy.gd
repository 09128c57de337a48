extends TestCase
## The barrel is on its target, measured on the real muzzle as it is drawn.

var tilted := Transform3D(Basis.from_euler(Vector3(0.3, 2.1, -0.4)), Vector3(3, 1, -2))


func test_barrel_meets_near_and_far_targets_with_no_drift():
	var gunners = []
	for bones in [["Chest"], ["Spine", "Ribs", "Chest"]]:
		for distance in [2.0, 5.0, 50.0]:
			var gunner = Gunner.new(self, {"at": tilted, "properties": {"bones": bones}})
			gunner.target.jump_to(gunner.ahead(distance))
			gunners.append(gunner)
	var misses = await record(
		10.0, func(): return Series.worst(gunners.map(func(g): return g.miss()))
	)
	check_at_most(Series.worst(misses), 0.01, "miss")
	check_at_least(gunners[-1].turn(), 17.0, "turn")


func test_barrel_meets_target_on_any_rig():
	var z_up = Basis(Vector3.RIGHT, -PI / 2)
	var mirror = Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3.ZERO)
	var rigs = {
		"rotated rests": {"rest_seed": 1},
		"scaled by 0.01": {"rest_seed": 2, "armature": Basis().scaled(Vector3.ONE * 0.01)},
		"Z-up and scaled by 100": {"rest_seed": 3, "armature": z_up.scaled(Vector3.ONE * 100)},
		"mirrored": {"rest_seed": 4},
		"squashed hips": {"rest_seed": 5},
		"5 km out": {"at": tilted.translated(Vector3(3000, 0, 4000))},
	}
	for rig in rigs:
		for pose in [AimCorrector.POSE_AUTHORED, AimCorrector.POSE_AUTO]:
			var gunner = Gunner.new(self, rigs[rig].merged({"properties": {"aim_pose": pose}}))
			if rig == "mirrored":
				gunner.model.transform = mirror * gunner.model.transform
				gunner.reset_physics_interpolation()
			if rig == "squashed hips":
				gunner.skeleton.set_bone_pose_scale(1, Vector3(1.1, 0.9, 1.0))
			gunner.target.jump_to(gunner.ahead(5, 2, 5))
			gunner.sway()
			var misses = await record(0.5, gunner.miss)
			check_at_most(Series.worst(misses), 0.03 if rig == "5 km out" else 0.01, rig)


func test_barrel_stays_on_a_moving_target_while_turning_and_jumping():
	var gunner = Gunner.new(self)
	gunner.sway()
	await frames(2)
	each_tick(
		func(t):
			gunner.rotation.y = TAU * t
			gunner.position.y = absf(sin(t * 5))
			gunner.target.position = gunner.ahead(6 + 3 * sin(t * 4), 8 + 8 * sin(t * 7), 5)
	)
	check_at_most(Series.worst(await record(3.0, gunner.miss)), 0.05, "miss")


func test_barrel_stays_on_target_whatever_the_order_of_nodes():
	var gunner = Gunner.new(self)
	gunner.sway()
	gunner.model.move_child(gunner.model.player, 0)
	gunner.skeleton.move_child(gunner.corrector, 0)
	process_priority = 100
	await frames(2)
	each_frame(
		func(t):
			gunner.rotation.y = TAU * t
			gunner.target.position = gunner.ahead(5, 8 + 8 * sin(t * 7))
	)
	check_at_most(Series.worst(await record(1.0, gunner.miss)), 0.05, "miss")


func test_barrel_stays_on_the_wall_while_running_at_it():
	Props.wall(self, 20)
	var gunner = Gunner.new(self)
	gunner.aim_at(gunner.ray)
	gunner.sway()
	await frames(3)
	each_tick(func(t): gunner.position.z = -8.5 * t)
	var miss = func(): return gunner.muzzle.miss(Props.point_on_wall(gunner.eyes, 20))
	check_at_most(Series.worst(await record(2.0, miss)), 0.05, "miss")
	check_near(gunner.position.z, -17.0, 0.2, "the run's end")


func test_barrel_follows_the_crosshair_along_a_slanting_wall():
	Props.wall(self, 4)
	var gunner = Gunner.new(self)
	gunner.aim_at(gunner.ray)
	await frames(3)
	each_tick(func(t): gunner.rotation.y = pingpong(TAU * t + 1.2, 2.4) - 1.2)
	# Between two ticks, threaded physics has only the later one's distance to go by.
	var is_exact = not (is_threaded() and get_tree().physics_interpolation)
	var point = func():
		return Props.point_on_wall(gunner.eyes, 4) if is_exact else gunner.ray.get_aim_point()
	var misses = await record(2.0, func(): return gunner.muzzle.miss(point.call()))
	check_at_most(Series.worst(misses), 0.05, "miss")


func test_barrel_is_true_as_drawn_between_slow_ticks():
	set_rates(144, 10)
	var gunner = Gunner.new(self)
	gunner.sway()
	await seconds(0.3)
	each_tick(
		func(t):
			gunner.position = Vector3(sin(t * 2), 0, cos(t * 2) - 1) * 3
			gunner.rotation.y = t * 2
			gunner.target.position = gunner.ahead(5, 10 + 8 * sin(t * 9))
	)
	check_at_most(Series.worst(await record(2.0, gunner.miss)), 0.05, "miss")


func test_barrel_follows_a_mouse_look_camera_between_slow_ticks():
	set_rates(144, 10)
	var gunner = Gunner.new(self)
	var camera = Props.camera(gunner, Vector3(0.5, 1.7, 2))
	var lens = Probe.under(camera)
	gunner.ray.camera_node = gunner.ray.get_path_to(camera)
	gunner.aim_at(gunner.ray)
	await seconds(0.3)
	each_tick(func(t): gunner.position.x = 6 * t)
	each_frame(func(t): camera.rotation.y = 0.15 + 0.2 * sin(t * 12))
	var miss = func():
		var depth = 100 + (gunner.eyes.place() - lens.place()).dot(lens.forward())
		return gunner.muzzle.miss(lens.place() + lens.forward() * depth)
	check_at_most(Series.worst(await record(1.0, miss)), 0.05, "miss")


func test_barrel_holds_in_every_callback_mode():
	set_rates(144, 60)
	for animation_mode in [
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS,
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE
	]:
		for modifier_mode in 3:
			var gunner = Gunner.new(self)
			gunner.model.player.callback_mode_process = animation_mode
			gunner.skeleton.modifier_callback_mode_process = modifier_mode
			gunner.sway()
			await frames(3)
			var misses = await record(0.5, gunner.miss)
			check_at_most(
				Series.worst(misses), 0.01, "modes %d, %d" % [animation_mode, modifier_mode]
			)


func test_barrel_follows_while_the_animation_is_paused():
	var gunner = Gunner.new(self)
	gunner.sway()
	await frames(10)
	gunner.model.player.pause()
	each_tick(func(t): gunner.target.position = gunner.ahead(5, 8 * sin(t * 5) + 8))
	check_at_most(Series.worst(await record(1.0, gunner.miss)), 0.01, "miss")


func test_a_negated_quaternion_gives_the_same_pose():
	var gunner = Gunner.new(self, {"rest_seed": 7})
	await frame()
	var before = gunner.correction()
	each_frame(
		func(_t):
			for bone in gunner.skeleton.get_bone_count():
				gunner.skeleton.set_bone_pose_rotation(
					bone, -gunner.skeleton.get_bone_pose_rotation(bone)
				)
	)
	var changes = await record(0.5, func(): return Series.difference(before, gunner.correction()))
	check_at_most(Series.worst(changes), 0.001, "change")
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OK, "the status")


func test_the_grip_holds_and_the_legs_stay():
	var gunner = Gunner.new(self, {"properties": {"enabled": false}})
	var hand = gunner.model.probe("LeftHand")
	var foot = gunner.model.probe("LeftFoot")
	await frame()
	var grip = gunner.muzzle.drawn().affine_inverse() * hand.place()
	var stance = foot.drawn()
	gunner.corrector.enabled = true
	var slips = await record(
		1.0, func(): return hand.place().distance_to(gunner.muzzle.drawn() * grip)
	)
	check_at_most(Series.worst(slips), 0.001, "slip in metres")
	check_at_least(gunner.turn(), 15.0, "turn")
	check_equal(foot.drawn(), stance, "the foot")


func test_each_bone_takes_its_share():
	var gunner = Gunner.new(self, {"properties": {"bone_weights": [1.0, 0.0, 3.0]}})
	gunner.target.jump_to(gunner.ahead(1000, -2))
	var probes = ["Hips", "Spine", "Ribs", "Chest", "RightArm"].map(gunner.model.probe)
	await frame()
	var turns = Series.steps(probes.map(func(probe): return probe.forward()))
	for i in turns.size():
		check_near(turns[i], [5.0, 0.0, 15.0, 0.0][i], 0.05, "the turn of bone %d" % i)


func test_a_bone_can_be_the_muzzle():
	var gunner = Gunner.new(self)
	var barrel = gunner.model.probe(
		"RightHand", Transform3D(Basis(Vector3.UP, PI), Gunner.BONES.RightHand[1])
	)
	gunner.corrector.muzzle_node = ^""
	gunner.corrector.muzzle_bone = "RightHand"
	gunner.corrector.muzzle_axis = Vector3(0, 0, 3)
	await frame()
	check_at_most(barrel.miss(gunner.target.place()), 0.01, "miss")


func test_a_gun_that_moves_in_the_hand_is_followed():
	var gunner = Gunner.new(self)
	var gun = gunner.muzzle.get_parent()
	each_frame(func(_t): gun.rotate_object_local(Vector3.RIGHT, 0.004))
	check_at_most(Series.worst(await record(0.5, gunner.miss)), 0.01, "miss")


func test_an_automatic_pose_aims_all_round_with_the_gun_upright():
	var z_up = {"rest_seed": 9, "armature": Basis.from_euler(Vector3(-PI / 2, -PI / 2, 0))}
	var worst_miss = 0.0
	var worst_roll = 0.0
	for rig in [{}, z_up]:
		var gunner = Gunner.new(self, rig.merged({"error": 10.0}))
		gunner.corrector.aim_pose = AimCorrector.POSE_AUTO
		for pitch in [-60, 0, 60]:
			for yaw in [-45, 0, 45]:
				gunner.target.jump_to(gunner.ahead(8, yaw, pitch))
				await frame()
				var side = gunner.muzzle.drawn().basis.x.normalized()
				worst_miss = Series.worst([worst_miss, gunner.miss()])
				worst_roll = Series.worst([worst_roll, absf(rad_to_deg(asin(side.y)))])
	check_at_most(worst_miss, 0.05, "miss")
	check_at_most(worst_roll, 10.0, "roll")


func test_the_reports_agree_with_the_real_muzzle():
	var gunner = Gunner.new(self, {"at": tilted, "rest_seed": 3})
	var corrector = gunner.corrector
	gunner.target.jump_to(gunner.ahead(1000, -12))
	for influence in [1.0, 0.5]:
		corrector.influence = influence
		await frames(2)
		var reported = corrector.get_muzzle_transform()
		check_near(gunner.turn(), 25.0 * influence, 0.05, "the turn")
		check_near(reported.origin, gunner.muzzle.place(), 1e-4, "the muzzle's place")
		check_near(-reported.basis.z, gunner.muzzle.forward(), 1e-4, "the barrel")
		check_near(rad_to_deg(corrector.get_miss_angle()), gunner.miss(), 0.01, "the miss")
		check_near(rad_to_deg(corrector.get_needed_angle()), 30.0, 0.05, "the needed angle")
		var in_body = (
			Quaternion(Vector3.UP, PI) * corrector.get_correction() * Quaternion(Vector3.UP, -PI)
		)
		check_near(Series.difference(in_body, gunner.correction()), 0.0, 0.01, "the correction")
