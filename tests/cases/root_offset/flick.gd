extends TestCase
## No frame shows a pose that was made for another transform, whoever moves the body and whenever.


func test_a_snap_by_any_mover_is_followed_smoothly():
	for mover in Movers.all():
		for has_moved_before in [false, true]:
			var yaws = await _snap(_at_ease(), mover, 90, "root_yaw", has_moved_before)
			check_at_most(Series.worst_step(yaws), 6.0, "step, " + mover)
			check(Series.least(Series.steps(yaws)) > -1e-3, "it goes backwards, " + mover)
			var start = yaws.find_custom(func(yaw): return yaw > 0.001)
			var half_way = yaws.find_custom(func(yaw): return yaw >= 45) - start
			# Interpolation spreads the snap itself over two frames.
			var slack = 1.0 if get_tree().physics_interpolation else 0.0
			check_near(float(half_way), 12.0, slack, "the frames to half way, " + mover)


func test_a_plain_offset_flicks_after_a_late_mover():
	for mover in Movers.all():
		var yaws = await _snap(
			Gunner.new(self).with_offset({}, PlainOffset.new()), mover, 90, "root_yaw"
		)
		var is_late = (
			mover in ["deferred", "tween", "timer"] and not get_tree().physics_interpolation
		)
		check_at_least(Series.worst_step(yaws), 80.0 if is_late else 4.5, "plain step, " + mover)


func test_a_snap_between_slow_ticks_is_followed_smoothly():
	set_rates(60, 10)
	for mover in Movers.LOCAL:
		for delay in 3:
			await frames(delay + 1)
			var yaws = await _snap(_at_ease(), mover, 90, "root_yaw", delay > 0)
			check_at_most(Series.worst_step(yaws), 6.0, "step, " + mover)


func test_a_snap_is_followed_when_the_skeleton_is_posed_only_in_ticks():
	set_rates(240, 60)
	for mover in Movers.LOCAL:
		var gunner = _at_ease()
		gunner.skeleton.modifier_callback_mode_process = (
			Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
		)
		check_at_most(
			Series.worst_step(await _snap(gunner, mover, 90, "root_yaw")), 6.0, "step, " + mover
		)


func test_a_snap_that_is_mostly_taken_back_does_not_flick():
	for smoother in ["deferred", "tween", "timer"]:
		var gunner = Gunner.new(self).with_offset()
		var movers = add(Movers.new(gunner))
		await frames(3)
		movers.turn("process before", PI / 2)
		movers.turn(smoother, deg_to_rad(10))
		var yaws = [0.0] + await record(1.0, gunner.root_yaw)
		check_at_most(Series.worst_step(yaws), 0.6, "step, " + smoother)
		check_at_least(Series.least(Series.steps(yaws)), -1e-3, "least step")


func test_the_gun_is_true_in_the_frame_of_a_snap():
	for mover in Movers.all():
		for pose in [AimCorrector.POSE_AUTHORED, AimCorrector.POSE_AUTO]:
			var gunner = Gunner.new(self, {"properties": {"aim_pose": pose}}).with_offset()
			var misses = await _snap(gunner, mover, -60 if pose else 60, "miss_of_sky")
			check_at_most(Series.worst(misses), 0.05, "miss, " + mover)


func test_the_gun_is_true_in_a_steady_turn():
	var gunners = [Gunner.new(self).with_offset(), Gunner.new(self).with_offset()]
	await frames(3)
	each_tick(func(t): gunners[0].rotation.y = -t * PI / 2)
	gunners[1].position.y = 10
	create_tween().tween_property(gunners[1], "rotation:y", PI, 2.0)
	await frames(2)
	var miss = func(): return Series.worst([gunners[0].miss_of_sky(), gunners[1].miss_of_sky()])
	check_at_most(Series.worst(await record(1.5, miss)), 0.05, "miss")
	check_near(rad_to_deg(gunners[0].offset.get_rotation_offset()), 25.8, 0.2, "the lag")


func test_a_smoothed_gun_does_not_jump_when_the_body_snaps_back():
	var gunner = Gunner.new(self).with_offset()
	gunner.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	gunner.ray.smoothing_half_life = 0.05
	var misses = []
	for yaw in [0, -60, 0, 60, 0]:
		gunner.rotation_degrees.y = yaw
		misses += await record(0.15, func(): return gunner.muzzle.miss(gunner.ray.get_aim_point()))
	check_at_most(Series.worst(misses), 0.05, "miss of the smoothed aim")


func test_a_corrector_alone_follows_a_late_body_target_or_camera():
	for what in ["body", "target", "camera"]:
		var gunner = Gunner.new(self)
		var moved = gunner
		var miss = gunner.miss
		if what == "target":
			moved = add(Node3D.new())
			gunner.target.reparent(moved)
			gunner.aim_at(gunner.target)
		elif what == "camera":
			moved = Props.camera(gunner, Gunner.EYES)
			gunner.eyes = Probe.under(moved)
			gunner.ray.camera_node = gunner.ray.get_path_to(moved)
			gunner.aim_at(gunner.ray)
			miss = gunner.miss_of_sky
		var movers = add(Movers.new(moved))
		await frames(3)
		for yaw in [0.1, 0.0]:
			movers.turn("tween", yaw)
			# Interpolation may draw so little of the move at first that it is let pass for a frame.
			var misses = await record(0.2, miss)
			var slight = misses.filter(func(angle): return angle > 0.01 and angle < 1.0)
			if get_tree().physics_interpolation and slight.size() == 1:
				misses.erase(slight[0])
			check_at_most(Series.worst(misses), 0.01, "miss, " + what)
		gunner.free()


func test_a_walker_holds_its_sight_through_a_late_snap():
	Props.wall(self, 60)
	var point = Mech.EYE + Vector3(0, 0, -60)
	for with_offset in [false, true]:
		for mover in Movers.LOCAL:
			var mech = Mech.new(self, {"rest_seed": 2})
			if with_offset:
				mech.model.skeleton.move_child(
					add(RootOffsetModifier.new(), mech.model.skeleton), 0
				)
			var movers = add(Movers.new(mech))
			await frames(4)
			movers.turn(mover, 0.5)
			var sample = func():
				return [
					Series.worst([mech.sight.miss(point), mech.miss(point)]), mech.torso.forward()
				]
			var samples = await record(0.3, sample)
			check_at_most(Series.worst(samples.map(func(s): return s[0])), 0.02, "miss, " + mover)
			if with_offset:
				check_at_most(
					Series.worst_step([Vector3.FORWARD] + samples.map(func(s): return s[1])),
					2.0,
					"torso"
				)
			mech.free()


func test_there_is_no_second_pass_for_nothing_or_for_a_slow_tween():
	for what in ["nothing", "target", "platform", "snap"]:
		var platform = add(Node3D.new())
		var gunners = [Gunner.new(platform).with_offset(), Gunner.new(platform).with_offset()]
		var tails = gunners.map(_add_spring)
		var passes = []
		gunners[0].skeleton.skeleton_updated.connect(passes.append.bind(1))
		gunners[0].target.reparent(self)
		gunners[0].aim_at(gunners[0].target)
		gunners[1].corrector.active = false
		gunners[1].offset.active = false
		await frames(3)
		var tween = create_tween()
		match what:
			"nothing":
				tween.kill()
			"target":
				tween.tween_property(gunners[0].target, "position:x", -3.0, 1.0)
			"platform":
				tween.tween_property(platform, "position:x", 3.0, 1.0)
			"snap":
				gunners[0].physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
				tween.tween_callback(gunners[0].rotate_y.bind(0.5))
		passes.clear()
		var gaps = await record(1.0, func(): return tails[0].place().distance_to(tails[1].place()))
		check_equal(passes.size(), 61 if what == "snap" else 60, "the number of passes, " + what)
		if what != "snap":
			check_at_most(Series.worst(gaps), 1e-5, "spring's distance from its twin's")
		platform.free()


## A gunner that does not aim, and so never hurries its legs.
func _at_ease():
	return Gunner.new(self, {"properties": {"enabled": false}}).with_offset()


## Has `mover` snap the gunner by `degrees`, and records its method `measure` until well after.
func _snap(gunner, mover, degrees, measure, has_moved_before = false):
	var movers = add(Movers.new(gunner))
	if mover in Movers.NETWORK:
		await movers.connect_over_loopback(mover == "synchronizer")
	await seconds(0.05)
	if has_moved_before:
		gunner.position.x += 0.01
		await frames(8)
	var values = [gunner.call(measure)]
	movers.turn(mover, deg_to_rad(degrees))
	while gunner.rotation.y == 0:
		await frame()
		values.append(gunner.call(measure))
		OS.delay_msec(1)
	values += await record(0.5, Callable(gunner, measure))
	movers.free()
	gunner.free()
	return values


## Makes the left leg a spring, and returns a probe at its end.
func _add_spring(gunner):
	var spring = add(SpringBoneSimulator3D.new(), gunner.skeleton)
	spring.setting_count = 1
	spring.set_root_bone_name(0, "LeftLeg")
	spring.set_end_bone_name(0, "LeftFoot")
	return gunner.model.probe("LeftFoot")
