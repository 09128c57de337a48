extends TestCase
## The barrels meet on the measured point.


func test_barrels_meet_on_near_and_far_walls():
	for distance in [20, 100, 800]:
		var wall = Props.wall(self, distance)
		await frames(2)
		var mech = Mech.new(self)
		var misses = await record(0.5, mech.miss.bind(Mech.EYE + Vector3(0, 0, -distance)))
		check_at_most(Series.worst(misses), 0.01, "miss at %d m, from the first frame" % distance)
		check_near(
			mech.stabilizer.get_convergence_distance(), float(distance), 0.01, "the distance"
		)
		for arm in 2:
			var reported = mech.stabilizer.get_muzzle_transform(arm)
			check_near(reported.origin, mech.muzzles[arm].place(), 1e-4, "the reported muzzle")
			check_near(-reported.basis.z, mech.muzzles[arm].forward(), 1e-5, "the reported barrel")
		wall.free()
		mech.free()


func test_barrels_meet_on_any_rig_and_at_any_angle():
	var z_up = Basis(Vector3.RIGHT, -PI / 2)
	var tilted = Transform3D(Basis.from_euler(Vector3(0.2, 2.1, -0.3)), Vector3(3, 1, -2))
	var rigs = {
		"rotated rests, tilted": {"rest_seed": 1, "at": tilted},
		"scaled by 0.01": {"rest_seed": 2, "armature": Basis().scaled(Vector3.ONE * 0.01)},
		"Z-up and scaled by 100": {"rest_seed": 3, "armature": z_up.scaled(Vector3.ONE * 100)},
		"mirrored": {"rest_seed": 4, "mirrored": true},
		"5 km out": {"at": tilted.translated(Vector3(3000, 0, 4000))},
	}
	for rig in rigs:
		var mech = Mech.new(self, rigs[rig].merged({"properties": {"max_range": 20.0}}))
		await frame()
		check_near(mech.sight.place(), mech.transform * Mech.EYE, 0.002, "the eye, " + rig)
		each_frame(mech.walk)
		each_frame(func(t): mech.stabilizer.set_aim_angles(t, 0.7 * sin(t * 6)))
		var miss = func(): return mech.miss(mech.sight.place() + mech.sight.forward() * 20)
		check_at_most(Series.worst(await record(1.0, miss)), 0.01, rig)
		check_near(mech.yaw_of(mech.sight), rad_to_deg(1), 0.01, "the sight's yaw, " + rig)
		check_near(mech.yaw_of(mech.torso), 36.0, 2.0, "the torso's yaw, " + rig)
		check_at_most(mech.waist_gap(), 0.301, "waist gap")
		stop_movers()
		mech.free()


func test_a_gimbal_turns_only_about_its_hinges():
	for toe_in in [0.0, 0.1]:
		var mech = Mech.new(self, {"rest_seed": 8, "properties": {"max_range": 12.0}})
		var ring = mech.model.probe("RightRing")
		var gun = mech.model.probe("RightGun")
		mech.muzzles[1].rotate_object_local(Vector3.UP, toe_in)
		each_frame(mech.walk)
		each_frame(func(t): mech.stabilizer.set_aim_angles(sin(t * 5), 0.1 + 0.8 * sin(t * 3)))
		var sample = func():
			var off_yaw = Series.difference(ring.drawn().basis.y, mech.torso.drawn().basis.y)
			var off_pitch = Series.difference(gun.drawn().basis.x, ring.drawn().basis.x)
			return [
				Series.worst([off_yaw, off_pitch]),
				mech.miss(mech.sight.place() + mech.sight.forward() * 12)
			]
		var samples = await record(2.0, sample)
		check_at_most(Series.worst(samples.map(func(s): return s[0])), 0.001, "turn off the hinges")
		check_at_most(Series.worst(samples.map(func(s): return s[1])), 0.01, "miss")
		stop_movers()
		mech.free()


func test_doubling_the_range_takes_as_long_near_as_far():
	var times = []
	for near in [20.0, 500.0]:
		var wall = Props.wall(self, near)
		var mech = Mech.new(self, {"properties": {"range_interval": 0.0}})
		await frames(5)
		wall.free()
		wall = Props.wall(self, near * 2)
		var distances = await record(0.5, mech.convergence)
		times.append(distances.filter(func(d): return d < near * sqrt(2) * 0.99).size() / 60.0)
		wall.free()
		mech.free()
	check_equal(times[0], times[1], "the time to the geometric middle")
	check_near(times[0], 0.1, 0.02, "that time")


func test_barrels_stay_on_a_point_that_is_walked_up_to():
	Props.wall(self, 25)
	var mech = Mech.new(self)
	await frames(3)
	each_frame(mech.walk)
	each_tick(func(t): mech.position.z = -5 * t)
	var misses = await record(2.5, mech.miss.bind(Mech.EYE + Vector3(0, 0, -25)))
	check_at_most(Series.worst(misses), 0.01, "miss")


func test_a_held_range_stays_when_the_sight_moves_onto_the_sky():
	Props.box(self, Mech.EYE + Vector3(0, 0, -201), Vector3.ONE * 2)
	var mech = Mech.new(self)
	await seconds(1.5)
	mech.stabilizer.range_hold = true
	mech.stabilizer.add_aim_input(0.2, 0.2)
	await seconds(1.5)
	check_at_most(mech.miss(mech.sight.place() + mech.sight.forward() * 200), 0.01, "miss at 200 m")
	mech.stabilizer.range_hold = false
	await seconds(2.0)
	check_near(mech.convergence(), 1000.0, 1.0, "the distance once let go")


func test_a_near_wall_is_the_aim_point_and_not_the_range():
	Props.wall(self, 6)
	var mech = Mech.new(self)
	await seconds(0.5)
	check_near(mech.convergence(), 10.0, 0.01, "the distance")
	check_near(mech.stabilizer.get_aim_point(), Mech.EYE + Vector3(0, 0, -6), 0.001, "the point")


func test_a_point_in_the_air_is_converged_on_whatever_is_behind_it():
	Props.wall(self, 150)
	var mech = Mech.new(self)
	mech.stabilizer.aim_at(Vector3(20, 20, -40))
	await seconds(2.0)
	check_at_most(mech.miss(Vector3(20, 20, -40)), 0.01, "miss")
	check_near(mech.stabilizer.get_aim_point(), Vector3(20, 20, -40), 0.001, "the point")
	Props.wall(self, 20)
	await seconds(2.0)
	check_near(
		mech.stabilizer.get_aim_point().z, -20.0, 0.001, "the point once a wall is in the way"
	)


func test_walkers_spread_their_rays_over_frames():
	var wall = Props.wall(self, 100)
	var walkers = range(12).map(func(_i): return Mech.new(self))
	for mech in walkers:
		mech.stabilizer.collision_mask = 2
		mech.stabilizer.range_half_life = 0.0
	await seconds(0.5)
	wall.collision_layer = 2
	var noticed = func(): return walkers.filter(func(mech): return mech.convergence() < 101).size()
	var counts = await record(0.15, noticed)
	check_at_most(Series.worst(Series.steps([0] + counts)), 3, "walkers that measure in one frame")
	check_equal(counts[-1], 12, "the number that have measured")
