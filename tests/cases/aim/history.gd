extends TestCase
## Frame rates, pauses, starting afresh and rolling back.


func test_the_same_motion_at_any_frame_rate():
	var runs = []
	for fps in [30, 60, 240]:
		set_rates(fps)
		var gunner = Gunner.new(self, {"properties": {"steadiness": 0.3}})
		gunner.target.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		await frames(2)
		each_frame(func(t): gunner.target.position = gunner.ahead(10, 12 - 12 * cos(t * 6)))
		var turns = await record(1.0, gunner.correction)
		gunner.corrector.enabled = false
		turns += await record(0.5, gunner.correction)
		runs.append(Series.thin(turns, fps / 30))
		stop_movers()
	check_at_most(Series.worst_gap(runs[0], runs[2]), 0.25, "30 against 240 fps")
	check_at_most(Series.worst_gap(runs[1], runs[2]), 0.25, "60 against 240 fps")


func test_extra_passes_in_a_frame_do_not_ease_twice():
	var plain = Gunner.new(self)
	var busy = Gunner.new(self)
	await frames(2)
	each_frame(
		func(_t):
			for i in 3:
				busy.skeleton.advance(0)
				busy.skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	)
	plain.corrector.enabled = false
	busy.corrector.enabled = false
	var gaps = await record(0.3, func(): return absf(plain.turn() - busy.turn()))
	check_at_most(Series.worst(gaps), 1e-4, "gap")
	check_at_least(plain.turn(), 0.5, "turn still fading")


func test_a_fade_stands_still_with_time_and_a_hitch_does_not_overshoot():
	var gunner = Gunner.new(self)
	await frames(2)
	var full = gunner.turn()
	gunner.corrector.enabled = false
	await frames(3)
	var partial = gunner.turn()
	check_near(partial, full * exp(-0.5), 0.05, "the turn after 50 ms")
	Engine.time_scale = 0.0
	await frames(10)
	check_near(gunner.turn(), partial, 1e-4, "the turn with time stopped")
	set_rates(60)
	get_tree().paused = true
	await frames(10)
	check_near(gunner.turn(), partial, 1e-4, "the turn in a pause")
	get_tree().paused = false
	gunner.corrector.enabled = true
	set_rates(1, 1)
	await frame()
	check_near(gunner.turn(), full - 0.001, 0.002, "the turn after a hitch")


func test_the_first_frame_is_settled_after_entering_and_after_a_reset():
	Props.wall(self, 3)
	await frames(2)
	var gunner = Gunner.new(self, {"properties": {"steadiness": 0.0}})
	gunner.aim_at(gunner.ray)
	await frame()
	check_at_most(gunner.muzzle.miss(Vector3(0, 1.6, -3)), 0.01, "miss on entering")
	for start_afresh in [gunner.corrector.reset, _enter_again.bind(gunner)]:
		gunner.corrector.enabled = false
		await seconds(1.0)
		gunner.corrector.enabled = true
		gunner.teleport(gunner.transform.translated(Vector3(0, 0, 20)))
		start_afresh.call()
		var misses = await record(0.2, gunner.muzzle.miss.bind(Vector3(0, 1.6, -3)))
		check_at_most(Series.worst(misses), 0.01, "miss afterwards")


func test_a_character_that_comes_with_its_level_does_not_swing():
	await get_tree().process_frame
	Props.wall(self, 3)
	var gunner = Gunner.new(self)
	gunner.aim_at(gunner.ray)
	var misses = await record(0.3, gunner.muzzle.miss.bind(Vector3(0, 1.6, -3)))
	# Threaded physics can't be asked until a tick has run with the wall in it.
	check_at_most(Series.worst(misses.slice(2 if is_threaded() else 0)), 0.01, "miss")


func test_a_loaded_state_replays_the_same_poses():
	Props.wall(self, 30)
	Props.box(self, Vector3(0, 0, -3), Vector3(0.3, 6, 0.3))
	var gunner = Gunner.new(self, {"properties": {"steadiness": 0.5}})
	gunner.aim_at(gunner.ray)
	gunner.ray.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	var play = func(first, count):
		var poses = []
		for i in range(first, first + count):
			gunner.ray.rotation.y = 0.2 * sin(i * 0.1)
			gunner.corrector.enabled = i % 40 < 33
			await frame()
			poses.append(gunner.muzzle.drawn())
		return poses
	await play.call(0, 31)
	var states = [gunner.corrector.save_state(), gunner.ray.save_state()]
	var original = await play.call(31, 45)
	check(gunner.corrector.load_state(states[0]), "the corrector refused its own state")
	check(gunner.ray.load_state(states[1]), "the ray refused its own state")
	check_equal(await play.call(31, 45), original, "the replay")
	check((await play.call(31, 45)) != original, "the poses do not depend on the state")


func test_bytes_that_are_not_a_state_change_nothing():
	var gunner = Gunner.new(self)
	await frames(2)
	for pair in [[gunner.corrector, gunner.ray], [gunner.ray, gunner.corrector]]:
		var state = pair[0].save_state()
		var flipped = state.duplicate()
		flipped[5] ^= 1
		for bytes in [PackedByteArray(), state.slice(0, -1), state + PackedByteArray([0]), flipped]:
			check(not pair[0].load_state(bytes), "took %s" % bytes)
		check_one_warning(["load_state()", "damaged"])
		check(not pair[0].load_state(pair[1].save_state()), "took another node's state")
		check_one_warning(["another kind of node"])
		check_equal(pair[0].save_state(), state, "the state")


func test_a_handler_can_call_back_into_the_node():
	var gunner = Gunner.new(self)
	var seen = []
	gunner.corrector.status_changed.connect(
		func(status):
			seen.append([status, gunner.corrector.get_status()])
			gunner.corrector.get_muzzle_transform()
			gunner.corrector.enabled = false
			gunner.corrector.reset()
	)
	await frames(3)
	var ok = AimCorrector.STATUS_OK
	var off = AimCorrector.STATUS_OFF
	check_equal(seen, [[ok, ok], [off, off]], "what the handler saw")


func _enter_again(node):
	remove_child(node)
	add_child(node)
