extends TestCase
## The sight stays on its point, and never fights the mouse.

const POINT := Mech.EYE + Vector3(0, 0, -60)


func test_the_sight_stays_on_its_point_while_walking_and_turning():
	Props.wall(self, 60)
	for rates in [[60, 60], [144, 10]]:
		set_rates(rates[0], rates[1])
		for in_cockpit in [false, true]:
			var mech = Mech.new(self, {"properties": {"eye_offset": Vector3(0, 1, 1.5)}})
			if in_cockpit:
				mech.sight = Probe.under(mech.torso)
				mech.stabilizer.sight_node = mech.stabilizer.get_path_to(mech.sight)
			await seconds(0.3)
			_set_off(mech)
			check_at_most(
				Series.worst(await record(4.0, mech.sight.miss.bind(POINT))), 0.02, "wander"
			)
			check(mech.stabilizer.is_aim_locked(), "it is not locked")
			check_near(
				mech.stabilizer.get_sight_transform().origin, mech.sight.place(), 1e-4, "the eye"
			)
			stop_movers()
			mech.free()


func test_the_sight_turns_by_exactly_the_input_and_stays_there():
	var mech = Mech.new(self, {"properties": {"max_range": 1e5}})
	await frames(3)
	_set_off(mech)
	var heading = func(): return rad_to_deg(atan2(-mech.sight.forward().x, -mech.sight.forward().z))
	var headings = [0.0]
	for i in 120:
		if i % 2 == 0:
			mech.stabilizer.add_aim_input(deg_to_rad(10.0 / 30), 0)
		await frame()
		headings.append(heading.call())
	check_near(headings[-1], 20.0, 0.001, "the turn")
	check_at_least(Series.least(Series.steps(headings)), -1e-4, "least step")
	check(not mech.stabilizer.is_aim_locked(), "it locked between two reports of the mouse")
	var after = await record(1.0, heading)
	check_at_most(
		Series.worst(after.map(func(yaw): return absf(yaw - 20))), 0.01, "drift afterwards"
	)
	check(mech.stabilizer.is_aim_locked(), "it did not lock again")


func test_a_drifting_stick_does_not_break_the_lock():
	Props.wall(self, 60)
	set_rates(240, 60)
	var mech = Mech.new(self, {"properties": {"input_dead_zone": deg_to_rad(0.3)}})
	await seconds(0.1)
	_set_off(mech)
	each_tick(func(_t): mech.stabilizer.add_aim_input(deg_to_rad(0.1) / 60, 0))
	check_at_most(Series.worst(await record(2.0, mech.sight.miss.bind(POINT))), 0.02, "wander")


func test_with_the_lock_off_the_sight_turns_with_the_legs():
	var mech = Mech.new(self, {"properties": {"aim_lock_enabled": false}})
	await frames(3)
	_set_off(mech)
	var yaws = await record(1.0, mech.yaw_of.bind(mech.sight))
	check_at_most(Series.worst(yaws.map(absf)), 0.001, "yaw from the legs")
	check(not mech.stabilizer.is_aim_locked(), "it is locked")


func test_no_flip_on_the_sky_on_a_point_walked_over_or_on_a_freed_thing():
	for case in ["sky", "ground", "ground, looking straight down", "freed"]:
		var ground = Props.box(self, Vector3.DOWN * 0.5, Vector3(400, 1, 400))
		var mech = Mech.new(self)
		if "straight" in case:
			mech.stabilizer.min_pitch = -PI / 2
		mech.stabilizer.set_aim_angles(0, 0.5 if case == "sky" else -0.4)
		await seconds(0.5)
		check(mech.stabilizer.is_aim_locked(), "it is not locked on the " + case)
		if case == "freed":
			ground.queue_free()
		each_tick(func(t): mech.position.z = -5 * t)
		var views = await record(
			5.0, func(): return mech.sight.drawn().basis.get_rotation_quaternion()
		)
		check_at_most(Series.worst_step(views), 1.0, "step, " + case)
		stop_movers()
		mech.free()
		if case != "freed":
			ground.free()


func test_a_point_that_left_the_limits_is_not_snapped_back_to():
	Props.wall(self, 60)
	var mech = Mech.new(self, {"properties": {"torso_yaw_limit": 0.0}})
	await frames(3)
	# It rests at the far end, so that interpolation draws that too.
	each_tick(func(t): mech.rotation_degrees.y = clampf(63 - absf(63 - 60 * t), 0, 60))
	await seconds(2.5)
	check_near(mech.yaw_of(mech.sight), 25.0, 0.01, "the yaw that it was dragged to")


## Walks at 5 m/s, turning at 30°/s.
func _set_off(mech):
	each_frame(mech.walk)
	var walk = func(t):
		var turned = deg_to_rad(30) * t
		mech.rotation.y = turned
		mech.position = Vector3(cos(turned) - 1, 0, -sin(turned)) * 5 / deg_to_rad(30)
	each_tick(walk)


func test_the_sight_stays_at_the_eye_when_its_top_level_is_switched():
	var mech = Mech.new(self, {"at": Transform3D(Basis(Vector3.UP, 0.7), Vector3(9, 0, 4))})
	await seconds(0.3)
	var before = mech.sight.drawn()
	for top_level in [true, false]:
		mech.sight.top_level = top_level
		await frames(2)
		check_near(mech.sight.place(), before.origin, 1e-3, "the sight's place")
		check_near(mech.sight.forward(), -before.basis.z, 1e-3, "the way that it looks")


func test_the_sight_stays_at_the_eye_when_its_cockpit_is_cut_loose_and_put_back():
	var mech = Mech.new(self, {"at": Transform3D(Basis(Vector3.UP, 0.7), Vector3(9, 0, 4))})
	var cockpit = mech.model.probe("Pelvis")
	var sight = Probe.under(cockpit)
	mech.stabilizer.sight_node = mech.stabilizer.get_path_to(sight)
	mech.walk(4.0)
	var off_the_eye = func():
		return sight.place().distance_to(mech.stabilizer.get_sight_transform().origin)
	for top_level in [false, true, false]:
		cockpit.top_level = top_level
		await frames(2)
		check_at_most(Series.worst(await record(0.5, off_the_eye)), 1e-3, "distance from the eye")
