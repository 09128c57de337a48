extends TestCase
## A walker that a bot or another peer aims.

const SHELL_GRAVITY := Vector3(0, -9.8, 0)


func test_the_sight_swings_at_its_top_speed():
	for way in ["aim_at", "aim_node"]:
		var mech = Mech.new(self, {"properties": {"max_aim_speed": deg_to_rad(80)}})
		await frames(3)
		var point = _point(170)
		if way == "aim_at":
			mech.stabilizer.aim_at(point)
		else:
			_follow(mech, point)
		var yaws = await record(
			3, func(): return [mech.yaw_of(mech.sight), mech.yaw_of(mech.torso)]
		)
		for i in 2:
			var step = Series.worst_step([0.0] + yaws.map(func(it): return it[i]))
			check_at_most(
				step * 60, 80.1, "the speed of the %s by %s" % [["sight", "torso"][i], way]
			)
		check_at_most(mech.sight.miss(point), 0.01, "the miss")
		check(mech.stabilizer.is_aim_locked(), "it is locked at the end")
		mech.free()


func test_the_player_is_never_slowed_and_takes_over():
	var mech = Mech.new(self, {"properties": {"max_aim_speed": 0.1}})
	await frames(3)
	mech.stabilizer.aim_at(_point(170))
	await frames(3)
	var before = mech.yaw_of(mech.sight)
	mech.stabilizer.add_aim_input(deg_to_rad(-30), 0)
	await seconds(0.5)
	check_near(mech.yaw_of(mech.sight), before - 30, 0.05, "the yaw")


func test_a_target_in_the_blind_arc_does_not_throw_the_torso():
	var mech = Mech.new(self, {"properties": {"torso_yaw_limit": deg_to_rad(120)}})
	var target = _follow(mech, _point(150))
	await frames(3)
	each_frame(func(t): target.jump_to(_point(150 + minf(20 * t, 70))))
	var yaws = await record(8, func(): return mech.yaw_of(mech.torso))
	check_at_most(Series.worst_step(yaws) * 60, 80.1, "the torso's speed")
	check_at_most(mech.sight.miss(target.position), 0.01, "the miss, on the other side")


func test_it_eases_to_rest_when_its_target_goes():
	var mech = Mech.new(self)
	var target = _follow(mech, _point(60))
	await frames(5)
	target.free()
	var yaws = [60.0] + await record(3, func(): return mech.yaw_of(mech.sight))
	check_at_most(Series.worst_step(yaws), 2.5, "the step")
	check_near(yaws[-1], 0.0, 0.01, "the yaw")


func test_arms_lead_the_aim_node():
	var mech = Mech.new(self)
	for arm in mech.stabilizer.arms:
		arm.projectile_speed = 50
	var target = _follow(mech, Vector3(-10, 6, -80))
	each_tick(func(t): target.position.x = 10 * t - 10)
	await seconds(1.5)
	for muzzle in mech.muzzles:
		var gap = target.place() - muzzle.place()
		var closing = muzzle.forward() * 50 - Vector3.RIGHT * 10
		check_at_most(gap.slide(closing.normalized()).length(), 0.1, "how near the shot passes")


func test_a_launch_keeps_to_the_pitch_limits():
	var mech = Mech.new(self, {"properties": {"max_pitch": deg_to_rad(20)}})
	for arm in mech.stabilizer.arms:
		arm.projectile_speed = 80
		arm.projectile_gravity = SHELL_GRAVITY
	mech.stabilizer.aim_at(_point(0, 650))
	await seconds(1.5)
	for muzzle in mech.muzzles:
		check_near(rad_to_deg(asin(muzzle.forward().y)), 20.0, 0.05, "the barrel's pitch")


func test_replicated_angles_turn_it_evenly():
	var sender = Mech.new(self)
	var copy = Mech.new(self, {"properties": {"smoothing_half_life": 0.05, "collision_mask": 0}})
	var replicate = func(t):
		sender.stabilizer.add_aim_input(deg_to_rad(1), 0)
		if roundi(t * 60) % 3 == 0:
			var from = sender.stabilizer
			copy.stabilizer.set_aim_angles(from.get_aim_yaw(), from.get_aim_pitch())
	each_frame(replicate)
	await seconds(1)
	var steps = Series.steps(await record(4, copy.muzzles[0].forward))
	check_at_most(Series.worst(steps), 1.25, "the longest step")
	check_at_least(Series.least(steps), 0.75, "the shortest step")


func test_a_passing_bullet_takes_neither_the_lock_nor_the_range():
	Props.wall(self, 200)
	var mech = Mech.new(self, {"properties": {"range_interval": 0.0, "lock_delay": 0.0}})
	await seconds(0.5)
	mech.stabilizer.add_aim_input(0.001, 0)
	await frame()
	var bullet = Props.box(self, Mech.EYE + Vector3(0, 0, -15), Vector3.ONE)
	mech.stabilizer.add_aim_input(-0.001, 0)
	var distances = await record(2.0 / 60, mech.convergence)
	bullet.free()
	distances += await record(0.2, mech.convergence)
	check_at_least(Series.least(distances), 195, "the least convergence")
	each_tick(func(t): mech.position.x = minf(t, 0.5) * 4)
	await seconds(0.7)
	check_at_most(mech.sight.miss(Mech.EYE + Vector3(0, 0, -200)), 0.05, "the miss of the wall")


func _point(yaw, distance = 300.0):
	return Mech.EYE + Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(yaw)) * distance


func _follow(mech, point):
	var target = Probe.under(self, Transform3D(Basis(), point))
	mech.stabilizer.aim_node = mech.stabilizer.get_path_to(target)
	return target
