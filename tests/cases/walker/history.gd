extends TestCase
## Frame rates, pauses, the global switches, starting afresh and rolling back.


func test_the_same_motion_at_any_frame_rate():
	var runs = []
	for fps in [30, 60, 240]:
		set_rates(fps)
		var mech = Mech.new(self)
		mech.walk(0)
		await frames(2)
		each_frame(mech.walk)
		each_frame(
			func(t): mech.stabilizer.set_aim_angles(1.2 - 1.2 * cos(t * 2), 0.3 * sin(t * 3))
		)
		var sample = func():
			return [mech.torso.forward(), mech.muzzles[1].forward(), mech.torso.place().y]
		runs.append(Series.thin(await record(3.0, sample), fps / 30))
		stop_movers()
		mech.free()
	for part in [[0, "torso", 0.25], [1, "barrel", 0.25], [2, "height", 0.001]]:
		var series = runs.map(func(run): return run.map(func(sample): return sample[part[0]]))
		check_at_most(
			Series.worst_gap(series[0], series[2]), part[2], part[1] + ", 30 against 240 fps"
		)
		check_at_most(
			Series.worst_gap(series[1], series[2]), part[2], part[1] + ", 60 against 240 fps"
		)


func test_extra_passes_neither_ease_nor_take_input_twice():
	var plain = Mech.new(self)
	var busy = Mech.new(self)
	busy.model.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	busy.model.play_turn("Leg", Vector3.RIGHT, {0.0: 0.0, 1.0: 20.0}, true)
	await frames(2)
	each_frame(
		func(_t):
			for i in 2:
				plain.stabilizer.add_aim_input(0.01, 0)
				busy.stabilizer.add_aim_input(0.01, 0)
				busy.model.skeleton.advance(0)
				busy.model.skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	)
	var gap = func(): return Series.difference(plain.torso.forward(), busy.torso.forward())
	check_at_most(Series.worst(await record(0.5, gap)), 1e-3, "gap")
	check_near(busy.yaw_of(busy.sight), rad_to_deg(0.6), 0.001, "the sight's yaw")


func test_the_torso_stands_still_with_time_and_a_hitch_does_not_overshoot():
	var mech = Mech.new(self)
	await frames(2)
	mech.stabilizer.add_aim_input(0.5, 0)
	mech.pose_pelvis(Vector3.DOWN * 0.2)
	await frames(5)
	var before = mech.torso.drawn()
	Engine.time_scale = 0.0
	await frames(5)
	check(mech.torso.drawn().is_equal_approx(before), "it moved with time stopped")
	set_rates(1, 1)
	var samples = await record(12.0, func(): return [mech.yaw_of(mech.torso), mech.torso.place().y])
	check_at_most(Series.worst(samples.map(func(s): return s[0])), rad_to_deg(0.5) - 2.999, "yaw")
	check_near(Series.least(samples.map(func(s): return s[1])), 4.4, 1e-4, "the lowest height")


func test_the_first_frame_after_a_reset_is_settled():
	Props.wall(self, 20)
	var mech = Mech.new(self)
	mech.stabilizer.add_aim_input(2.0, 0.5)
	await seconds(0.5)
	mech.pose_pelvis(Vector3.DOWN)
	mech.stabilizer.reset()
	check_at_most(
		Series.worst(await record(0.3, mech.miss.bind(Vector3(0, 4.6, -20)))), 0.01, "miss"
	)
	check_at_most(mech.waist_gap(), 1e-4, "gap")


func test_the_global_switch_eases_the_pose_out_and_keeps_the_sight():
	var mech = Mech.new(self)
	mech.stabilizer.set_aim_angles(1.0, 0.3)
	await frames(2)
	Boresight.correction_enabled = false
	var yaws = [mech.yaw_of(mech.torso)] + await record(1.5, mech.yaw_of.bind(mech.torso))
	check_at_most(Series.worst_step(yaws) / yaws[0], 0.2, "share in one frame")
	check_near(mech.muzzles[0].forward(), Vector3.FORWARD, 1e-5, "the barrel")
	check_near(mech.yaw_of(mech.sight), rad_to_deg(1), 0.001, "the sight's yaw")


func test_an_inactive_walker_still_knows_where_its_eye_is():
	var mech = Mech.new(self)
	await frames(2)
	mech.stabilizer.active = false
	mech.position.x = 30
	await frames(3)
	check_near(
		mech.stabilizer.get_sight_transform().origin, mech.position + Mech.EYE, 1e-4, "the eye"
	)


func test_debug_lines_reach_the_locked_point():
	Props.wall(self, 60)
	var mech = Mech.new(self, {"properties": {"debug_draw": true}})
	await frames(3)
	var view = mech.stabilizer.get_child(0, true)
	check(view.mesh.get_aabb().has_point(Vector3(0, 5.6, -60)), "the lines miss the point")
	check_equal(view.get_child(0).text, "60 m locked", "the label")


func test_a_loaded_state_replays_the_same_poses():
	Props.wall(self, 30)
	Props.box(self, Vector3(-4, 5, -15), Vector3(2, 20, 1))
	for period in [0.0, 0.7]:
		var mech = Mech.new(self, {"properties": {"gait_period": period}})
		var play = func(first, count):
			var poses = []
			for i in range(first, first + count):
				mech.walk(i / 60.0)
				if i % 30 < 15:
					mech.stabilizer.add_aim_input(0.01, 0.001)
				await frame()
				poses.append([mech.muzzles[1].drawn(), mech.sight.drawn()])
			return poses
		await play.call(0, 25)
		var state = mech.stabilizer.save_state()
		var original = await play.call(25, 50)
		check(mech.stabilizer.load_state(state), "it refused its own state")
		check((await play.call(25, 50)) == original, "the replay differs")
		check(not mech.stabilizer.load_state(state.slice(1)), "it took a cut state")
		check_one_warning(["load_state()"])
		mech.free()
