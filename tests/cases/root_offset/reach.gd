extends TestCase
## The legs never stay so far behind that a gun that aims can't reach its aim.


func test_the_gun_is_back_on_its_aim_within_six_frames_of_a_flick():
	for pose in [AimCorrector.POSE_AUTO, AimCorrector.POSE_AUTHORED]:
		for mode in [RootOffsetModifier.MODE_INTERPOLATE, RootOffsetModifier.MODE_ACCUMULATE]:
			for case in [[150, 0.0], [150, 18.0], [-150, 18.0]]:
				var options = {"error": case[1], "properties": {"aim_pose": pose}}
				var gunner = Gunner.new(self, options).with_offset({"rotation_mode": mode})
				await seconds(1)
				gunner.rotation_degrees.y = case[0]
				gunner.reset_physics_interpolation()
				var misses = await record(1, gunner.miss_of_sky)
				var what = "frames off, pose %d, mode %d, flick and error %s" % [pose, mode, case]
				check_at_most(misses.filter(func(it): return it > 1).size(), 6, what)
				gunner.free()


func test_legs_are_not_hurried_while_nothing_aims():
	var gunner = Gunner.new(self).with_offset()
	gunner.corrector.enabled = false
	await _check_eases(gunner)


func test_legs_are_not_hurried_away_from_a_target_that_stays():
	var gunner = Gunner.new(self, {"error": 0.0}).with_offset()
	gunner.aim_at(gunner.target)
	await _check_eases(gunner)


func test_a_flick_replays_exactly():
	var gunner = Gunner.new(self).with_offset()
	await seconds(1)
	await get_tree().physics_frame
	var nodes = [gunner.offset, gunner.corrector]
	var starts = nodes.map(func(it): return it.save_state())
	var runs = [[], []]
	gunner.rotation_degrees.y = 150
	for offsets in runs:
		for i in 2:
			nodes[i].load_state(starts[i])
		for tick in 10:
			for node in nodes:
				node.step(1.0 / 60)
			offsets.append(gunner.offset.get_rotation_offset())
	check_equal(runs[1], runs[0], "the offsets")
	check_at_most(absf(rad_to_deg(runs[0][-1])), 70, "the last offset")


func _check_eases(gunner):
	await seconds(1)
	gunner.rotation_degrees.y = 150
	var yaws = await record(1, gunner.root_yaw)
	check_at_most(Series.worst_step([0.0] + yaws), 8.5, "the root's largest step")
