extends TestCase
## The motors keep to their speeds and their limits.

const LIMITED := {"min_yaw": deg_to_rad(-120), "max_yaw": deg_to_rad(120), "yaw_speed": TAU / 3}


func test_a_jump_is_made_in_the_least_time():
	for fps in [30, 60, 240]:
		for acceleration in [0.0, 90.0]:
			set_rates(fps)
			var tank = Tank.new(self, {"properties": {"acceleration": deg_to_rad(acceleration)}})
			tank.put_target(-20, 10)
			await frames(3)
			var start = tank.angles()
			tank.put_target(130, 10)
			var path = [start] + await record(3.5, tank.angles)
			var yaws = path.map(func(it): return it.x)
			var steps = Series.steps(yaws)
			var what = " at %d fps and %d°/s²" % [fps, acceleration]
			check_at_most(Series.worst(steps) * fps, 60.05, "the top speed" + what)
			check_at_least(Series.least(steps), -1e-3, "the step back" + what)
			check_at_most(Series.span(path.map(func(it): return it.y)), 0.05, "the rise" + what)
			var taken = yaws.find_custom(func(it): return yaws[-1] - it < 0.01) / float(fps)
			var least = 2.5 + (60 / acceleration if acceleration else 0.0)
			check_near(taken, least, least * 0.02, "the time" + what)
			check_at_most(tank.miss(), 0.01, "the miss" + what)
			if acceleration:
				var gains = Series.worst_step(Series.steps(Series.thin(yaws, fps / 10))) * 100
				check_at_most(gains, acceleration * 1.01, "the acceleration" + what)
			tank.free()


func test_a_free_ring_goes_the_short_way():
	var tank = Tank.new(self)
	tank.put_target(170, 0)
	await frames(2)
	tank.put_target(-170, 0)
	await seconds(0.4)
	check_at_most(tank.miss(), 0.01, "the miss after a third of a second")


func test_a_limited_ring_goes_round_by_the_front():
	var tank = Tank.new(self, {"properties": LIMITED})
	tank.put_target(110, 0)
	await frames(2)
	tank.put_target(-110, 0)
	var yaws = await record(2, func(): return tank.angles().x)
	check_at_most(Series.worst(yaws.map(absf)), 111, "the furthest yaw")
	check_at_most(tank.miss(), 0.01, "the miss")


func test_it_waits_at_one_stop_for_a_target_that_wavers_behind_it():
	var tank = Tank.new(self, {"properties": LIMITED})
	tank.put_target(110, 0)
	await frames(2)
	each_frame(func(t): tank.put_target(180 - 20 * cos(3 * t), 0))
	await seconds(0.2)
	var yaws = await record(3, func(): return tank.angles().x)
	check_near(Series.least(yaws), 120.0, 0.01, "the least yaw")
	check_near(Series.worst(yaws), 120.0, 0.01, "the greatest yaw")
	check(not tank.drive.can_reach(tank.target.position), "the target is out of reach")
	check(tank.drive.can_reach(tank.point_at(-119, 59)), "a corner of the arcs is in reach")
	check(not tank.drive.can_reach(tank.point_at(0, 62)), "a point above them is not")


func test_a_rear_turret_has_its_arc_behind_it():
	var tank = Tank.new(self, {"properties": {"min_yaw": PI / 2, "max_yaw": PI * 1.5}})
	tank.put_target(-150, 5)
	await frames(2)
	check_at_most(tank.miss(), 0.01, "the miss")


func test_a_target_out_of_reach_makes_no_spin():
	var tank = Tank.new(self, {"properties": {"yaw_speed": 0.0, "pitch_speed": 0.0}})
	tank.put_target(70, -40)
	await frames(2)
	check_near(tank.angles(), Vector2(70, -10), 0.5, "the angles for a target below")
	check(not tank.drive.is_on_target(0.1), "it is not on a target below")
	for middle in [Tank.RING + Vector3.UP * 50, Tank.RING + Vector3(0.2, 0.5, 0.2)]:
		each_frame(func(t): tank.target.jump_to(middle + Vector3(sin(9 * t), 0, cos(9 * t)) * 0.01))
		await frames(2)
		var yaws = await record(1, func(): return tank.angles().x)
		check_at_most(Series.span(yaws), 5, "the yaw's span for %s" % middle)
		check(not tank.drive.is_on_target(0.1), "it is not on %s" % middle)
		stop_movers()


func test_the_barrel_is_never_under_the_curve():
	var corners = [[-180, 15], [-140, 15], [-130, -10], [60, -10], [61, 25], [70, 25], [71, -10]]
	corners += [[130, -10], [140, 15], [180, 15]]
	var in_degrees = _curve(corners, -180, 180, 1)
	var radians = corners.map(func(it): return [deg_to_rad(it[0]), it[1]])
	var shares = corners.map(func(it): return [it[0] / 360.0 + 0.5, it[1]])
	var curves = [in_degrees, _curve(radians, -PI, PI, PI / 180), _curve(shares, 0, 1, 1)]
	for i in curves.size():
		var properties = {"min_pitch_by_yaw": curves[i], "yaw_speed": 3.0, "acceleration": i * 4.0}
		var tank = Tank.new(self, {"properties": properties})
		tank.put_target(50, -8)
		await frames(2)
		var path = [tank.angles()]
		for yaw in [100, -110]:
			tank.put_target(yaw, -8)
			path += await record(3.5, tank.angles)
			check_at_most(tank.miss(), 0.01, "the miss beyond the obstacle")
		var depths = path.map(func(it): return in_degrees.sample(it.x) - it.y)
		check_at_most(Series.worst(depths), 0.001, "the depth under the curve")
		var pitches = path.map(func(it): return it.y)
		check_at_most(Series.worst_step(pitches) * 60, 30.05, "the pitch's speed")
		check(not tank.drive.can_reach(tank.point_at(180, 10)), "the deck is in the way")


func test_replicated_angles_turn_it_evenly():
	var sender = Tank.new(self)
	var copy = Tank.new(self, {"properties": {"smoothing_half_life": 0.05}})
	var replicate = func(t):
		sender.put_target(120 + 40 * t, 5)
		if roundi(t * 60) % 3 == 0:
			copy.drive.set_aim_angles(sender.drive.get_yaw(), sender.drive.get_pitch())
	sender.put_target(120, 5)
	copy.put_target(120, 5)
	each_frame(replicate)
	await seconds(0.7)
	var steps = Tank.steps(await record(2, func(): return copy.angles().x))
	check_at_most(Series.worst(steps) / (40.0 / 60), 1.25, "the longest step, of the mean")
	check_at_least(Series.least(steps) / (40.0 / 60), 0.75, "the shortest step, of the mean")


func test_any_frame_rate_gives_the_same_motion():
	var paths = []
	for fps in [30, 60, 240]:
		set_rates(fps)
		var properties = {"acceleration": 2.0, "stabilized": false}
		var tank = Tank.new(self, {"properties": properties})
		tank.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		tank.target.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		await frames(3)
		var move = func(t):
			tank.rotation_degrees.x = 3 - 3 * cos(2 * t)
			tank.target.position = Vector3(30 - 30 * cos(t), 10, -100)
		move.call(0)
		tank.drive.reset()
		await frames(2)
		each_frame(move)
		paths.append(Series.thin(await record(2, tank.muzzle.forward), fps / 30))
		stop_movers()
	check_at_most(Series.worst_gap(paths[0], paths[2]), 0.25, "the gap from 30 to 240 fps")
	check_at_most(Series.worst_gap(paths[1], paths[2]), 0.25, "the gap from 60 to 240 fps")


func test_a_hitch_does_not_overshoot():
	var tank = Tank.new(self, {"properties": {"acceleration": 3.0}})
	await frames(3)
	tank.put_target(30, 0)
	set_rates(1, 1)
	await frame()
	set_rates(60)
	check_at_most(Series.worst(await record(0.5, tank.miss)), 0.01, "the miss after the hitch")


func test_it_stays_while_disabled_or_paused_and_goes_on_from_there():
	var tank = Tank.new(self, {"properties": {"enabled": false}})
	tank.put_target(90, 0)
	await frames(5)
	check_near(tank.angles(), Vector2.ZERO, 1e-4, "the angles while disabled")
	tank.drive.enabled = true
	await frames(10)
	check_near(tank.angles().x, 10.0, 0.01, "the yaw after ten frames")
	tank.process_mode = PROCESS_MODE_DISABLED
	await frames(10)
	check_near(tank.angles().x, 10.0, 0.01, "the yaw while paused")


func _curve(corners, from, to, unit):
	var curve = Curve.new()
	curve.max_domain = to
	curve.min_domain = from
	curve.min_value = -90 * unit
	curve.max_value = 90 * unit
	for corner in corners:
		var point = Vector2(corner[0], corner[1] * unit)
		curve.add_point(point, 0, 0, Curve.TANGENT_LINEAR, Curve.TANGENT_LINEAR)
	return curve
