extends TestCase
## The modes, the limits, teleports and platforms.

const INTERPOLATE := RootOffsetModifier.MODE_INTERPOLATE
const ACCUMULATE := RootOffsetModifier.MODE_ACCUMULATE
const HOLD := RootOffsetModifier.MODE_HOLD
const RELEASE := RootOffsetModifier.MODE_RELEASE
const STAY := {"rotation_mode": ACCUMULATE, "translation_mode": ACCUMULATE}


func test_each_mode_on_any_rig():
	var z_up = Basis(Vector3.RIGHT, -PI / 2).scaled(Vector3.ONE * 100)
	var tilted = Transform3D(Basis.from_euler(Vector3(0.3, 2.1, -0.4)), Vector3(3, 1, -2))
	for rig in [{}, {"rest_seed": 1, "armature": z_up, "at": tilted}, {"mirrored": true}]:
		# From an offset of 20° and 0.2 m, the body turns by 30° and moves by 0.2 m more.
		for case in [
			[INTERPOLATE, 25.0, 0.2],
			[ACCUMULATE, 50.0, 0.4],
			[HOLD, 20.0, 0.2],
			[RELEASE, 10.0, 0.1]
		]:
			var gunner = _gunner(STAY.merged({"translation_half_life": 0.2}), rig)
			if rig.has("mirrored"):
				gunner.model.scale.x = -1
				gunner.model.reset_physics_interpolation()
			var start = gunner.transform
			var up = start.basis.y
			await frames(3)
			for move in [[20, ACCUMULATE], [50, case[0]]]:
				gunner.offset.rotation_mode = move[1]
				gunner.offset.translation_mode = move[1]
				gunner.basis = start.basis.rotated(up, deg_to_rad(move[0]))
				gunner.position += up * 0.2
				await seconds(0.2)
			var behind = rad_to_deg(gunner.root.forward().signed_angle_to(-gunner.basis.z, up))
			var shift = gunner.root.place() - gunner.position
			check_near(behind, case[1], 0.5, "the lag in mode %d" % case[0])
			check_near(shift, -up * case[2], 0.004, "the shift in mode %d" % case[0])
			check_near(
				rad_to_deg(gunner.offset.get_rotation_offset()), -behind, 0.001, "the reported yaw"
			)
			check_near(gunner.offset.get_translation_offset(), shift, 1e-4, "the reported shift")
			gunner.free()


func test_a_model_that_stays_put_does_so_until_its_limits():
	var gunner = _gunner(STAY.merged({"max_rotation_error": PI / 2}))
	await frames(3)
	var move = func(t):
		gunner.rotation_degrees.y = 120 * t
		gunner.position.x = t
	each_frame(move)
	await seconds(0.4)
	check(
		gunner.root.drawn().is_equal_approx(Transform3D()), "it moved to %s" % gunner.root.drawn()
	)
	await seconds(0.6)
	check_near(gunner.root_yaw(), 30.0, 0.01, "the yaw")
	check_near(gunner.root.place().distance_to(gunner.position), 0.5, 1e-4, "the distance")


func test_changing_modes_and_crossing_behind_never_jumps():
	var gunner = _gunner()
	await frames(3)
	var facings = []
	for step in [
		[170, INTERPOLATE],
		[-20, INTERPOLATE],
		[-20, HOLD],
		[-20, RELEASE],
		[179, ACCUMULATE],
		[-179, INTERPOLATE]
	]:
		gunner.rotation_degrees.y = step[0]
		gunner.offset.rotation_mode = step[1]
		facings += await record(0.1, gunner.root.forward)
	check_at_most(Series.worst_step([Vector3.FORWARD] + facings), 180 * 0.057, "step")
	await seconds(3.0)
	gunner.rotation_degrees.y = 170
	check_at_most(
		Series.worst_step(await record(1.0, gunner.root.forward)), 0.65, "step across 180°"
	)


func test_a_clip_hands_back_what_it_has_turned():
	var gunner = _gunner(STAY)
	await frames(3)
	gunner.rotation_degrees.y = 90
	await frames(2)
	for step in [[30, 30.0], [-30, 60.0], [50, 90.0]]:
		gunner.offset.consume_rotation(deg_to_rad(step[0]))
		await frame()
		check_near(gunner.root_yaw(), step[1], 0.001, "the yaw")


func test_a_clips_signed_turn_turns_the_model_that_way():
	var gunner = _gunner(STAY)
	await frames(3)
	gunner.rotation_degrees.y = -40
	await frames(2)
	for step in [[10, 10.0], [-30, -20.0], [-50, -70.0]]:
		gunner.offset.apply_root_rotation(deg_to_rad(step[0]))
		await frame()
		check_near(gunner.root_yaw(), step[1], 0.001, "the yaw")
	gunner.offset.apply_root_rotation(NAN)
	await frame()
	check_one_warning(["apply_root_rotation()", "NaN"])
	check_near(gunner.root_yaw(), -70.0, 0.001, "the yaw after a NaN")


func test_a_step_on_a_fast_deck_is_eased_as_on_still_ground():
	for fps in [30, 45, 60, 144]:
		set_rates(fps)
		var runs = []
		for speed in [0.0, 10.0]:
			var stage = add(Node3D.new())
			var deck = Props.box(
				stage, Vector3.DOWN * 0.5, Vector3(9, 1, 9), AnimatableBody3D.new()
			)
			var gunner = Gunner.new(stage).with_offset({"translation_mode": INTERPOLATE})
			var ride = func(t):
				deck.position.x = speed * clampf(t - 0.2, 0.0, 1.4)
				gunner.velocity = Vector3(-2.0 if t > 1.21 and t < 1.41 else 0.0, -1, 0)
				gunner.move_and_slide()
			each_tick(ride)
			await seconds(0.1)
			var lag = func(): return gunner.root.place().x - gunner.eyes.place().x
			runs.append(await record(1.7, lag))
			check_near(gunner.position.x, speed * 1.4 - 0.4, 0.05, "the way carried")
			await strike(stage)
		check_at_least(Series.worst(runs[0]), 0.1, "the lag on still ground")
		check_at_most(Series.worst_gap(runs[0], runs[1]), 0.05, "the gap at %d fps" % fps)


func test_a_teleport_or_a_reset_leaves_no_offset():
	for way in ["teleport", "reset", "inactive"]:
		var gunner = _gunner(STAY)
		await frames(3)
		gunner.rotate_y(0.5)
		await frames(2)
		gunner.offset.active = way != "inactive"
		gunner.transform = Transform3D(
			Basis(Vector3.UP, 1), Vector3.RIGHT * (3.0 if way == "teleport" else 0.3)
		)
		if way == "reset":
			gunner.offset.reset()
		elif way == "inactive":
			await frames(5)
			check_equal(gunner.offset.get_rotation_offset(), 0.0, "the offset while inactive")
			gunner.offset.active = true
		check_at_most(
			Series.worst(await record(0.1, _gap.bind(gunner))), 1e-4, "offset after " + way
		)


func test_a_platform_is_no_offset():
	for fps in [60, 240]:
		set_rates(fps)
		for rider in ["child", "standing", "standing and turned"]:
			var platform = Props.box(
				self, Vector3.DOWN * 0.5, Vector3(20, 1, 20), AnimatableBody3D.new()
			)
			var holder = add(Node3D.new(), platform if rider == "child" else self)
			var gunner = (
				Gunner
				. new(holder, {"at": Transform3D(Basis(), Vector3.RIGHT)})
				. with_offset({"translation_mode": INTERPOLATE})
			)
			var ride = func(_t):
				gunner.velocity = Vector3.DOWN
				gunner.move_and_slide()
				if rider == "standing and turned":
					gunner.rotate_y(gunner.get_platform_angular_velocity().y / 60)
			if rider != "child":
				each_tick(ride)
			await seconds(1.5)
			each_tick(
				func(t):
					platform.transform = Transform3D(Basis(Vector3.UP, t), Vector3(2 * t, -0.5, 0))
			)
			check_at_most(
				Series.worst(await record(1.0, _gap.bind(gunner))), 0.01, "offset, " + rider
			)
			check_at_least(gunner.global_position.x, 2.0, "way carried")
			stop_movers()
			holder.free()
			platform.free()


func test_the_same_motion_at_any_frame_rate():
	var runs = []
	for fps in [30, 60, 240]:
		set_rates(fps)
		var gunner = _gunner()
		await frames(3)
		each_frame(func(t): gunner.rotation.y = 1 - cos(t * 3))
		runs.append(Series.thin(await record(2.0, gunner.root_yaw), fps / 30))
		stop_movers()
	check_at_most(Series.worst_gap(runs[0], runs[2]), 0.25, "30 against 240 fps")
	check_at_most(Series.worst_gap(runs[1], runs[2]), 0.25, "60 against 240 fps")


func test_time_stops_it_a_hitch_does_not_overshoot_and_the_switch_eases_it_out():
	var gunner = _gunner()
	await frames(3)
	gunner.rotation_degrees.y = 90
	await frames(3)
	var before = gunner.root_yaw()
	Engine.time_scale = 0.0
	await frames(5)
	check_near(gunner.root_yaw(), before, 1e-4, "the yaw with time stopped")
	set_rates(60)
	get_tree().paused = true
	await frames(5)
	get_tree().paused = false
	await frame()
	check_near(
		gunner.root_yaw(), 90 - (90 - before) * pow(0.5, 1 / 12.0), 0.001, "the yaw after a pause"
	)
	before = gunner.root_yaw()
	set_rates(1, 1)
	await frame()
	check_near(gunner.root_yaw(), 90 - (90 - before) / 32, 0.001, "the yaw after a hitch")
	set_rates(60)
	gunner.offset.rotation_mode = ACCUMULATE
	gunner.rotation_degrees.y = 0
	await frames(2)
	Boresight.correction_enabled = false
	var yaws = await record(1.5, gunner.root_yaw)
	check_at_most(Series.worst_step(yaws), 18.0, "step")
	check_near(yaws[-1], 0.0, 0.001, "the yaw when off")


func test_a_loaded_state_replays_the_same_poses():
	var gunner = _gunner({"translation_mode": INTERPOLATE})
	var play = func(first, count):
		var poses = []
		for i in range(first, first + count):
			gunner.transform = Transform3D(Basis(Vector3.UP, i / 7), Vector3.RIGHT * i * 0.02)
			await frame()
			poses.append(gunner.root.drawn())
		return poses
	await play.call(0, 20)
	var state = gunner.offset.save_state()
	var original = await play.call(20, 20)
	check(gunner.offset.load_state(state), "it refused its own state")
	check_equal(await play.call(20, 20), original, "the replay")
	check(
		not gunner.offset.load_state(gunner.corrector.save_state()), "it took another node's state"
	)
	check_one_warning(["another kind"])


func test_a_bad_set_up_is_explained():
	for fault in [
		["root_bone", "Rot", 'did you mean "Root"?'],
		["up_axis", Vector3(NAN, 0, 0), "not finite"],
		["rotation_mode", 4, "MODE_RELEASE"],
		["translation_half_life", -1.0, "0 or more"],
		["max_rotation_error", NAN, "0 or more"],
		["teleport_distance", INF, "0 or more"],
	]:
		var gunner = _gunner(STAY)
		var good = gunner.offset.get(fault[0])
		await frames(2)
		gunner.rotate_y(1)
		await frames(2)
		gunner.offset.set(fault[0], fault[1])
		await check_explained(gunner.offset, [fault[0], fault[2]])
		gunner.offset.set(fault[0], good)
		await frames(2)
		gunner.rotate_y(1)
		await frames(2)
		check_near(gunner.root_yaw(), rad_to_deg(1), 0.001, "the yaw once mended")


func test_the_wrong_order_says_which_to_move():
	var gunner = _gunner()
	gunner.offset.name = "Offset"
	gunner.corrector.name = "Aim"
	await frames(2)
	gunner.skeleton.move_child(gunner.offset, -1)
	gunner.rotate_y(1)
	await check_explained(gunner.offset, ['Move "Offset" above "Aim"'])
	gunner.skeleton.move_child(gunner.offset, 0)
	check_equal(gunner.offset.get_setup_problems().size(), 0, "the number of problems once mended")

	var mech = Mech.new(self)
	mech.stabilizer.name = "Stabilizer"
	var corrector = add(AimCorrector.new(), mech.model.skeleton)
	corrector.name = "Aim"
	corrector.enabled = false
	mech.model.skeleton.move_child(corrector, 0)
	await check_explained(mech.stabilizer, ['Move "Stabilizer" above "Aim"'])


func test_real_rigs_need_no_property():
	for rig in [
		["kaykit_rogue.glb", "Walking_A"],
		["toon_soldier.gltf", "Walk"],
		["mech_george.gltf", "Walk"],
		["knight_x100.glb", "HumanArmature|Walking"],
		["cesium_man.glb", "Animation"],
		["kenney_soldier.glb", "walk"],
	]:
		var body = add(CharacterBody3D.new())
		body.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		var twin = add(Node3D.new())
		var probes = []
		for parent in [body, twin]:
			var model = RealRig.add_to(self, rig[0], parent)
			if not model:
				return
			RealRig.play(model, rig[1])
			var skeleton = RealRig.skeleton_of(model)
			var bones = range(skeleton.get_bone_count()).map(skeleton.get_bone_name)
			probes.append(bones.map(func(bone): return Probe.on_bone(skeleton, bone)))
		add(RootOffsetModifier.new(), RealRig.skeleton_of(body.get_child(0)))
		await frames(3)
		create_tween().tween_callback(body.rotate_y.bind(PI / 2))
		# Every bone must be where its twin's is, turned by the same angle about the upright.
		var worst = 0.0
		for i in 20:
			await frame()
			var turn = Basis(Vector3.UP, PI / 2 * (1 - 0.97167 * pow(0.5, i / 12.0)))
			for bone in probes[0].size():
				worst = Series.worst(
					[worst, probes[0][bone].place().distance_to(turn * probes[1][bone].place())]
				)
		check_at_most(worst, 0.001, "a bone's error in metres, " + rig[0])
		body.free()
		twin.free()


## Not interpolated, so that a move shows in the frame in which it is made.
func _gunner(properties = {}, options = {}):
	var gunner = Gunner.new(self, options).with_offset(properties)
	# A gun that aims would hurry the legs.
	gunner.corrector.enabled = false
	gunner.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	return gunner


## How far a point a metre ahead of the root is from that ahead of the body.
func _gap(gunner):
	var body = gunner.get_global_transform_interpolated()
	return (gunner.root.drawn() * Vector3.FORWARD).distance_to(body * Vector3.FORWARD)
