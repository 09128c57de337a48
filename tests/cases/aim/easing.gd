extends TestCase
## The cap, the cut-off and the fades.


func test_a_large_turn_is_capped_then_fades_and_comes_back():
	var gunner = Gunner.new(self)
	var statuses = []
	gunner.corrector.status_changed.connect(statuses.append)
	_need(gunner, 40)
	await seconds(1.0)
	check_near(gunner.turn(), 25.0, 0.01, "the capped turn")
	_need(gunner, 60)
	var fade = await record(1.5, gunner.turn)
	check_at_most(Series.worst_step([25.0] + fade), 5.0, "step of the fade")
	check_at_most(fade[-1], 0.001, "turn past the cut-off")
	_need(gunner, 20)
	var comeback = await record(1.5, gunner.turn)
	check_at_most(Series.worst_step([0.0] + comeback), 4.0, "step of the comeback")
	check_at_most(gunner.miss(), 0.01, "miss")
	var expected = [AimCorrector.STATUS_CAPPED, AimCorrector.STATUS_OFF, AimCorrector.STATUS_OK]
	check_equal(statuses, expected, "the statuses")


func test_hovering_at_the_cut_off_does_not_flicker():
	var gunner = Gunner.new(self)
	_need(gunner, 49)
	await frames(2)
	each_tick(func(t): _need(gunner, 50 + sin(t * 20)))
	var turns = await record(2.0, gunner.turn)
	check_at_most(Series.worst(Series.steps(turns)), 0.001, "rise")
	check_at_most(turns[-1], 0.001, "last turn")


func test_each_switch_eases_out_and_in():
	var gunner = Gunner.new(self)
	await frame()
	for switch in [
		[gunner.corrector, "dead", true],
		[gunner.corrector, "first_person", true],
		[gunner.corrector, "enabled", false],
		[Boresight, "correction_enabled", false],
	]:
		await _check_eases(gunner, switch[1], func(): switch[0].set(switch[1], switch[2]))
		check_at_most(gunner.turn(), 0.001, "turn when off")
		check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")
		await _check_eases(gunner, switch[1], func(): switch[0].set(switch[1], not switch[2]))
		check_at_most(gunner.miss(), 0.01, "miss when back on")


func test_a_change_of_gun_or_aim_eases():
	var gunner = Gunner.new(self)
	var corrector = gunner.corrector
	var sidearm = gunner.add_gun(-8.0)
	var other = Probe.under(self, Transform3D(Basis(), gunner.ahead(10, -15, 5)))
	await frame()
	await _check_eases(
		gunner, "muzzle", func(): corrector.muzzle_node = corrector.get_path_to(sidearm)
	)
	check_at_most(sidearm.miss(gunner.target.place()), 0.01, "sidearm's miss")
	await _check_eases(gunner, "aim", func(): gunner.aim_at(other))
	check_at_most(sidearm.miss(other.place()), 0.01, "miss of the new target")
	await _check_eases(gunner, "ray", func(): gunner.aim_at(gunner.ray))


func test_a_gun_that_replaces_another_at_the_same_path_eases():
	var gunner = Gunner.new(self)
	await frame()
	var swap = func():
		var old = gunner.muzzle
		var gun = old.get_parent()
		var path = old.name
		gun.remove_child(old)
		gunner.muzzle = Probe.new()
		gunner.muzzle.name = path
		gunner.muzzle.transform = old.transform.rotated(Vector3.UP, -0.3)
		gun.add_child(gunner.muzzle)
		old.free()
	gunner.muzzle.name = "Muzzle"
	gunner.corrector.muzzle_node = gunner.corrector.get_path_to(gunner.muzzle)
	await _check_eases(gunner, "swap", swap)
	check_at_most(gunner.miss(), 0.01, "miss")


func test_active_and_an_interp_speed_of_zero_cut_at_once():
	var gunner = Gunner.new(self, {"properties": {"interp_speed": 0.0}})
	gunner.model.play_turn("Head", Vector3.UP, {0.0: 0.0, 1.0: 5.0}, true)
	for switch in ["enabled", "active"]:
		gunner.corrector.enabled = true
		await frame()
		check_at_most(gunner.miss(), 0.01, "miss")
		gunner.corrector.set(switch, false)
		await frame()
		check_at_most(gunner.turn(), 0.001, "turn")
		check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")
		check_near(rad_to_deg(gunner.corrector.get_miss_angle()), gunner.miss(), 0.01, "the miss")


func test_crossing_from_a_far_wall_to_a_near_post_is_eased():
	Props.wall(self, 50)
	var rim = CylinderShape3D.new()
	rim.radius = 0.15
	rim.height = 6
	Props.solid(self, Vector3(0, 0, -2.15), rim)
	for degrees_a_second in [20.0, 600.0]:
		var gunner = Gunner.new(self, {"error": 5.0})
		var camera = Props.camera(gunner, Vector3(-0.2, 1.7, 2))
		gunner.position.x = 0.2
		gunner.reset_physics_interpolation()
		camera.make_current()
		camera.rotation_degrees.y = 10
		gunner.ray.camera_node = gunner.ray.get_path_to(camera)
		gunner.aim_at(gunner.ray)
		await frames(3)
		each_frame(func(t): camera.rotation_degrees.y = maxf(0, 10 - degrees_a_second * t))
		var sample = func():
			var barrel = camera.global_basis.inverse() * gunner.muzzle.forward()
			return [barrel, gunner.muzzle.miss(Vector3(0, 1.7, -2))]
		var first = sample.call()
		var samples = [first] + await record(10 / degrees_a_second + 0.6, sample)
		var barrels = samples.map(func(s): return s[0])
		var misses = samples.map(func(s): return s[1]).slice(-34)
		check_at_least(Series.difference(barrels[0], barrels[-1]), 8.0, "whole swing")
		check_at_most(Series.worst_step(barrels), 3.0, "step")
		check_at_most(Series.worst(Series.steps(misses)), 0.0, "overshoot")
		check_at_most(misses[-1], 0.1, "miss after 0.6 s")
		stop_movers()
		gunner.free()


func test_walking_into_a_wall_never_swings_the_gun():
	Props.wall(self, 3)
	var gunner = Gunner.new(self)
	gunner.aim_at(gunner.ray)
	await frames(3)
	each_tick(func(t): gunner.position.z = -minf(3 * t, 2.7))
	var barrels = await record(1.5, gunner.muzzle.forward)
	check_at_most(Series.worst_step(barrels), 3.0, "step")
	var angles = barrels.map(func(barrel): return Series.difference(barrel, Vector3.FORWARD))
	check_at_most(Series.worst(angles), 25.0, "angle from straight ahead")
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OK, "the status")


func test_a_target_that_goes_everywhere_leaves_no_twist_or_flip():
	var chest = Gunner.BONES.Chest[1]
	var paths = {
		"round": func(u): return chest + Vector3.FORWARD.rotated(Vector3.UP, TAU * u) * 5,
		"overhead": func(u): return chest + Vector3.FORWARD.rotated(Vector3.RIGHT, TAU * u) * 5,
		"through the chest": func(u): return chest + Vector3.FORWARD * 5 * maxf(0, cos(TAU * u)),
	}
	for properties in [{}, {"aim_pose": AimCorrector.POSE_AUTO}, {"cutoff_factor": 100.0}]:
		for path in paths:
			var gunner = Gunner.new(self, {"properties": properties})
			gunner.target.jump_to(paths[path].call(0))
			await frames(2)
			var start = gunner.correction()
			each_tick(func(t): gunner.target.position = paths[path].call(minf(t / 4, 2)))
			var turns = await record(9.0, gunner.correction)
			check_at_most(Series.worst_step(turns), 10.0, "step, %s, %s" % [path, properties])
			check_at_most(Series.difference(start, turns[-1]), 0.01, "twist left")
			stop_movers()
			gunner.free()


func test_the_gait_shows_with_no_steadiness_and_not_with_full():
	for steadiness in [0.0, 1.0]:
		var gunner = Gunner.new(self, {"properties": {"steadiness": steadiness}})
		await frames(2)
		gunner.model.play_turn("Hips", Vector3.RIGHT, {0.0: 0.0, 0.05: -6.0, 0.25: 0.0})
		var misses = await record(1.5, gunner.miss)
		if steadiness == 0.0:
			check_at_least(Series.worst(misses), 4.0, "jolt shown")
			check_at_most(misses[-1], 0.01, "miss afterwards")
		else:
			check_at_most(Series.worst(misses), 0.01, "jolt shown")


func test_an_eased_correction_does_not_swing_when_the_body_turns():
	var gunner = Gunner.new(self, {"properties": {"steadiness": 0.0}})
	gunner.aim_at(gunner.ray)
	await frames(3)
	each_tick(func(t): gunner.rotation.y = TAU * t)
	var turns = await record(1.0, gunner.correction)
	check_at_most(Series.worst_step(turns), 0.001, "step in the body's space")


## Puts the target where a turn of `degrees` is needed.
func _need(gunner, degrees):
	gunner.target.jump_to(gunner.ahead(2000, 18 - degrees))


func _check_eases(gunner, what, change):
	var before = gunner.correction()
	change.call()
	var turns = [before] + await record(1.5, gunner.correction)
	var whole = Series.difference(turns[0], turns[-1])
	check_at_least(whole, 5.0, what + ": whole change")
	check_at_most(Series.worst_step(turns) / whole, 0.2, what + ": share in one frame")
