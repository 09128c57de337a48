extends TestCase
## The aim is true in the very frame of a cut, a teleport or a spawn, however late that comes.

const SKIPPING := {"properties": {"skip_when_unseen": true}}


func test_the_gun_is_true_in_the_frame_of_a_late_camera_cut():
	for mover in Movers.LOCAL:
		var stage = add(Node3D.new())
		Props.camera(stage, Vector3(0, 2, -60)).make_current()
		var near = Props.camera(stage)
		var gunner = Gunner.new(stage, SKIPPING)
		await _check_first_sight(gunner, mover, near.make_current, near.is_current)
		stage.free()


func test_the_gun_is_true_in_the_frame_of_a_late_show():
	Props.camera(self)
	for mover in Movers.LOCAL:
		var gunner = Gunner.new(self, SKIPPING)
		gunner.hide()
		await _check_first_sight(gunner, mover, gunner.show, gunner.is_visible)
		gunner.free()


func test_the_gun_is_true_in_the_frame_in_which_a_camera_is_turned_to_it_late():
	var camera = Props.camera(self)
	for mover in Movers.LOCAL:
		camera.rotation.y = PI
		var gunner = Gunner.new(self, SKIPPING)
		var turn = camera.set_rotation.bind(Vector3.ZERO)
		await _check_first_sight(gunner, mover, turn, func(): return camera.rotation.y == 0.0)
		gunner.free()


func test_the_gun_is_true_when_a_moving_targets_interpolation_is_reset():
	set_rates(60, 10)
	for jump in [0.0, 0.3]:
		for delay in 3:
			var gunner = Gunner.new(self)
			var target = gunner.target
			each_tick(func(t): target.position = gunner.ahead(6, 10 + 10 * sin(t * 14)))
			await frames(20 + 2 * delay)
			var reset = func(): target.jump_to(target.position + Vector3.UP * jump)
			add(Movers.new(gunner)).run("process after", reset)
			var misses = await record(0.3, gunner.miss)
			check_at_most(Series.worst(misses), 0.05, "miss, with a jump of %s m" % jump)
			stop_movers()
			gunner.free()


func test_the_gun_is_true_when_its_moving_bodys_interpolation_is_reset():
	set_rates(60, 10)
	for delay in 3:
		var gunner = Gunner.new(self)
		each_tick(func(t): gunner.rotation_degrees.y = -10 + 10 * sin(t * 14))
		await frames(20 + 2 * delay)
		add(Movers.new(gunner)).run("process after", gunner.reset_physics_interpolation)
		check_at_most(Series.worst(await record(0.3, gunner.miss)), 0.05, "miss")
		stop_movers()
		gunner.free()


func test_the_gun_is_true_when_a_freed_nodes_farewell_turns_the_body():
	var gunner = Gunner.new(self)
	await _check_farewell(gunner, gunner.muzzle, gunner.target.position)


func test_a_walker_holds_its_sight_when_a_freed_nodes_farewell_turns_the_body():
	Props.wall(self, 60)
	var mech = Mech.new(self)
	await _check_farewell(mech, mech.muzzles[0], Mech.EYE + Vector3(0, 0, -60))


func test_a_model_does_not_flick_when_a_freed_nodes_farewell_turns_the_body():
	var gunner = Gunner.new(self).with_offset()
	gunner.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	gunner.corrector.enabled = false
	await frames(5)
	add(Movers.new(gunner)).turn("tree_exited", PI / 2)
	var facings = await record(0.3, func(): return gunner.root.global_basis.z)
	check_at_most(Series.worst_step([Vector3.BACK] + facings), 6.0, "step")


func test_a_gun_that_spawns_with_its_level_in_a_tick_is_settled():
	if is_threaded():
		return skip("Rays are cast only in ticks, and the level is not there until the next.")
	await get_tree().physics_frame
	_build_wall(6)
	var gunner = Gunner.new(self, {"error": 5.0})
	var camera = Props.camera(gunner, Vector3(0.6, 1.7, 2.5))
	gunner.ray.camera_node = gunner.ray.get_path_to(camera)
	gunner.aim_at(gunner.ray)
	_pose_in_this_tick(gunner.skeleton)
	var misses = await record(0.2, gunner.muzzle.miss.bind(Vector3(0.6, 1.7, -6)))
	check_at_most(Series.worst(misses), 0.05, "miss")


func test_a_walker_that_spawns_with_its_level_in_a_tick_is_settled():
	if is_threaded():
		return skip("Rays are cast only in ticks, and the level is not there until the next.")
	await get_tree().physics_frame
	_build_wall(30)
	var mech = Mech.new(self)
	_pose_in_this_tick(mech.model.skeleton)
	var misses = await record(0.2, mech.miss.bind(Mech.EYE + Vector3(0, 0, -30)))
	check_at_most(Series.worst(misses), 0.05, "miss")


## Godot Physics takes in a shape that is set in the tree only at its next step.
func _build_wall(distance):
	var face = BoxShape3D.new()
	face.size = Vector3(400, 400, 1)
	Props.solid(self, Vector3(0, 0, -distance - 0.5), null).get_child(0).shape = face


## A skeleton that is given a pose runs its pass at the end of the tick, before the physics steps.
func _pose_in_this_tick(skeleton):
	skeleton.reset_bone_poses()


func _check_first_sight(gunner, mover, reveal, is_revealed):
	await seconds(1.0)
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_SKIPPED, "the status before")
	add(Movers.new(gunner)).run(mover, reveal)
	var misses = await record(0.2, func(): return gunner.miss() if is_revealed.call() else 0.0)
	check(is_revealed.call(), "it never came into view")
	check_at_most(Series.worst(misses), 0.05, "miss, " + mover)


## The renderer may be handed such a turn a frame late, but the next tick's shot leaves from
## `global_transform`. So both are measured.
func _check_farewell(body, muzzle, point):
	body.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	await frames(5)
	add(Movers.new(body)).turn("tree_exited", -0.2)
	var miss = func():
		var shot = Series.difference(-muzzle.global_basis.z, point - muzzle.global_position)
		return Series.worst([shot, muzzle.miss(point)])
	check_at_most(Series.worst(await record(0.3, miss)), 0.05, "miss")
	check_near(body.rotation.y, -0.2, 1e-4, "the body's yaw")
