extends TestCase
## Things that games do by accident, one at a time. The soak does them all at once.


## Asks the stabilizer whenever it is moved.
class NosySight:
	extends Node3D

	var stabilizer: WalkerTorsoStabilizer
	var answers := []

	func _notification(what):
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			answers.append(stabilizer.get_sight_transform().origin)


func test_a_sights_script_can_ask_the_stabilizer_while_it_is_placed():
	var mech = Mech.new(self)
	var sight = add(NosySight.new(), mech)
	sight.stabilizer = mech.stabilizer
	sight.set_notify_local_transform(true)
	mech.stabilizer.sight_node = mech.stabilizer.get_path_to(sight)
	await frames(3)
	check_near(sight.answers[-1], Mech.EYE, 1e-3, "the eye that it was told of")


func test_debug_drawing_goes_on_when_the_game_frees_its_labels():
	var gunner = Gunner.new(self, {"properties": {"debug_draw": true}})
	await frames(3)
	gunner.find_children("*", "Label3D", true, false)[0].free()
	await frames(3)
	check_equal(gunner.find_children("*", "Label3D", true, false).size(), 1, "the count of labels")


func test_a_character_with_no_shape_stops_its_lunge_at_a_wall():
	var fighter = Fighter.new(self, {"max_lunge": 5.0, "require_line_of_sight": false})
	fighter.get_child(0).free()
	fighter.position = Fighter.CENTER
	Fighter.dummy(self, 5)
	Props.wall(self, 2)
	await fighter.next_tick()
	fighter.attack()
	await seconds(0.4)
	check_near(fighter.position.z, -1.7, 0.1, "where it stops")


func test_the_correction_of_a_stretched_skeleton_is_a_rotation():
	var gunner = Gunner.new(self)
	gunner.skeleton.set_bone_pose_scale(gunner.skeleton.find_bone("Hips"), Vector3(1.5, 1, 1))
	await frames(3)
	var correction = gunner.corrector.get_correction()
	check(correction.is_normalized(), "it is %s" % correction)
	check_at_least(Series.difference(Quaternion(), correction), 5.0, "its angle")


func test_a_roll_that_has_all_but_died_away_leaves_the_guns_true():
	var mech = Mech.new(self)
	var point = Vector3(0, 6, -50)
	mech.stabilizer.aim_at(point)
	await frames(5)
	for exponent in range(-24, -18):
		mech.model.skeleton.set_bone_pose_rotation(1, Quaternion(1.3 * pow(10, exponent), 0, 0, 1))
		await frame()
	await seconds(1.0)
	check_at_most(mech.miss(point), 0.05, "the miss")


func test_a_sheared_body_can_turn_between_ticks():
	var gunner = Gunner.new(self)
	gunner.model.basis = Basis(Vector3(-1, 0, 0), Vector3(0.5, 1, 0), Vector3(0, 0, -1))
	set_rates(120, 30)
	each_frame(func(_seconds): gunner.model.basis = Basis(Vector3.UP, 0.002) * gunner.model.basis)
	await seconds(0.3)
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OK, "the status")


func test_a_stabilizer_that_is_moved_under_its_sight_hands_that_back():
	var mech = Mech.new(self)
	await frames(3)
	mech.stabilizer.reparent(mech.sight)
	await frames(3)
	check_one_warning(["not a Skeleton3D"])
	var mode = mech.sight.physics_interpolation_mode
	check_equal(mode, PHYSICS_INTERPOLATION_MODE_INHERIT, "the sight's interpolation")


func test_a_walker_with_a_bad_setting_draws_nothing():
	var mech = Mech.new(self, {"properties": {"debug_draw": true}})
	await frames(3)
	mech.stabilizer.arm_window = -INF
	await seconds(0.3)
	check_one_warning(["arm_window"])
	check_equal(mech.find_children("*", "Label3D", true, false), [], "the list of labels")


func test_a_node_can_be_asked_at_every_moment_of_its_scenes_end():
	for type in Rehearsal.types():
		var rehearsal = Rehearsal.new(get_tree(), type)
		await rehearsal.open()
		await rehearsal.play_through(range(3))
		var methods = ClassDB.class_get_method_list(type, true).filter(
			func(method): return method.args.is_empty() and method.name.begins_with("get_")
		)
		var answers = []
		var ask = func():
			answers.append(methods.map(func(method): return rehearsal.node.call(method.name)))
		for node in rehearsal.find_children("*", "", true, false):
			node.tree_exiting.connect(ask)
			node.tree_exited.connect(ask)
		get_tree().root.remove_child(rehearsal)
		check(answers.size() > 2, type + " was not asked")
		rehearsal.free()


## Asks the drive whenever it is turned, which is before the gun is.
class NosyRing:
	extends Node3D

	var drive: TurretAimDrive

	func _notification(what):
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			drive.get_muzzle_transform()


func test_a_gun_stays_on_its_seat_when_the_rings_script_asks_the_drive():
	var tank = Tank.new(self, {"layout": "beside"})
	tank.turret.set_script(NosyRing)
	tank.turret.drive = tank.drive
	tank.turret.set_notify_local_transform(true)
	await frames(2)
	tank.put_target(60, 0)
	await seconds(2.5)
	var seat = tank.turret.transform * Tank.TRUNNION
	check_near(tank.gun.position, seat, 1e-3, "the gun's place")
	check_at_most(tank.miss(), 0.01, "the miss")


func test_a_turret_goes_on_when_the_game_frees_the_roots_internal_children():
	var tank = Tank.new(self)
	await frames(3)
	get_tree().root.get_node("Boresight").free()
	tank.put_target(30, 10)
	await seconds(1.5)
	check_at_most(tank.miss(), 0.01, "the miss")
