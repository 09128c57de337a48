extends TestCase
## A game's scripts: on nodes that the addon moves, and on the addon's own nodes.

const PASS := "_process_modification_with_delta"


func test_a_body_can_ask_its_assist_while_an_attack_turns_it():
	var target = Fighter.dummy(self, 3, 40)
	for turn_time in [0.0, 0.1]:
		for is_stepped in [false, true]:
			var fighter = Fighter.new(self, {"turn_time": turn_time})
			var body = add(Nosy.new())
			fighter.assist.reparent(body)
			var assist = fighter.assist
			var attack = fighter.aim_assist_parameters
			fighter.free()
			for i in 3:
				await get_tree().physics_frame
			body.subject = assist
			check_equal(assist.try_retarget_character(body, attack), target, "the target")
			for i in 10:
				if is_stepped:
					assist.step(1.0 / 60.0)
				await get_tree().physics_frame
			check(body.count > 0, "the body never asked")
			check_near(body.rotation_degrees.y, 40.0, 0.1, "the body's yaw")
			body.free()


func test_a_model_is_told_the_target_while_an_attack_turns_it():
	var fighter = Fighter.new(self, {"turn_time": 0.5, "hit_time": 0.5})
	var model = add(Nosy.new(), fighter)
	fighter.assist.facing_node = fighter.assist.get_path_to(model)
	var target = Fighter.dummy(self, 3, 40)
	await fighter.next_tick()
	model.subject = fighter.assist
	model.set_notify_transform(false)
	fighter.attack()
	await frames(5)
	check_equal(model.answers.get("get_target"), target, "the target that it was told of")


func test_a_sight_can_ask_its_stabilizer_while_it_is_taken_and_handed_back():
	var partings = {
		"cleared": func(mech): mech.stabilizer.sight_node = ^"",
		"replaced": func(mech): mech.stabilizer.sight_node = mech.sight.get_path(),
		"taken out": func(mech): mech.stabilizer.reparent(mech.model.skeleton.get_child(0)),
		"freed": func(mech): mech.stabilizer.free(),
	}
	for parting in partings:
		var mech = Mech.new(self)
		var sight = add(Nosy.new(mech.stabilizer), mech)
		mech.stabilizer.sight_node = mech.stabilizer.get_path_to(sight)
		await frames(3)
		var eye = sight.answers.get_sight_transform.origin
		check_near(eye, Mech.EYE, 1e-3, "the eye that it was told of")
		partings[parting].call(mech)
		await frames(3)
		var mode = sight.physics_interpolation_mode
		check_equal(mode, PHYSICS_INTERPOLATION_MODE_INHERIT, "its interpolation, " + parting)
		if parting == "taken out":
			check_one_warning(["not a Skeleton3D"])
		sight.subject = null
		mech.free()


func test_a_gun_can_ask_the_modifiers_while_a_late_turn_moves_it():
	if is_threaded() and get_tree().physics_interpolation:
		return skip("the engine tells of a move as a tick begins, before physics can be queried")
	var gunner = Gunner.new(self).with_offset()
	var mech = Mech.new(self, {"at": Transform3D(Basis(), Vector3(20, 0, 0))})
	var guns = [add(Nosy.new(mech.stabilizer), mech.muzzles[0])]
	for subject in [gunner.corrector, gunner.offset, gunner.ray]:
		guns.append(add(Nosy.new(subject), gunner.muzzle))
	await frames(3)
	for body in [gunner, mech]:
		add(Movers.new(body)).turn("tween", 0.5)
	await frames(3)
	check_at_most(gunner.miss_of_sky(), 0.05, "miss")
	for gun in guns:
		check_equal(gun.answers.get("get_setup_problems"), PackedStringArray(), "the answer")
		gun.subject = null


func test_a_script_that_overrides_the_pass_is_told_so():
	for is_in_tree in [false, true]:
		for index in 3:
			var stage = add(Node3D.new())
			var modifier = _modifiers(stage)[index]
			if not is_in_tree:
				remove_child(stage)
			modifier.set_script(Overrides.script_for(modifier.get_class(), Overrides.PASS))
			if not is_in_tree:
				add_child(stage)
			await _check_told(modifier)
			stage.free()


func test_a_script_that_overrides_the_pass_in_mid_game_is_told_so_until_it_is_taken_off():
	for modifier in _modifiers(self):
		await frames(3)
		modifier.set_script(Overrides.script_for(modifier.get_class(), Overrides.PASS))
		await _check_told(modifier)
		modifier.set_script(null)
		await frames(3)
		check_equal(modifier.get_setup_problems(), PackedStringArray(), "the problems left")


func test_scripts_with_the_usual_callbacks_leave_every_node_working():
	var stage = add(Node3D.new())
	Props.wall(stage, 40)
	var gunner = Gunner.new(stage).with_offset()
	var mech = Mech.new(stage, {"at": Transform3D(Basis(), Vector3(20, 0, 0))})
	var yard = Probe.under(stage, Transform3D(Basis(), Vector3(-30, 0, 0)))
	var fighter = Fighter.new(yard, {"turn_time": 0.2})
	var dummy = Fighter.dummy(yard, 3, 40)
	var player = PadPlayer.new(yard)
	player.position.y = 20
	var ball = PadPlayer.ball(player.get_parent(), 10)
	ball.position.y = 20
	remove_child(stage)
	for node in stage.find_children("*", "", true, false):
		if SoakValues.is_of_addon(node.get_class()):
			node.set_script(Overrides.script_for(node.get_class(), Overrides.CALLBACKS))
	add_child(stage)
	await fighter.next_tick()
	fighter.attack()
	await seconds(3.0)
	check_at_most(gunner.muzzle.miss(Vector3(0, 1.6, -40)), 0.05, "the rifle's miss")
	check_at_most(mech.miss(Mech.EYE + Vector3(20, 0, -40)), 0.05, "the walker's miss")
	check_at_most(fighter.angle_to(dummy), 0.1, "the attack's miss")
	check_equal(player.assist.get_target(), ball, "the stick's target")
	gunner.rotation_degrees.y = 40
	await frames(3)
	check_at_most(gunner.root_yaw(), 20.0, "the model's yaw after a snap")


func _modifiers(stage):
	var offset = Gunner.new(stage).with_offset().offset
	return [Gunner.new(stage).corrector, offset, Mech.new(stage).stabilizer]


func _check_told(modifier):
	await frames(10)
	var warning = check_one_warning([PASS])
	check_equal(Array(modifier.get_setup_problems()), [warning], "the list of problems")
	if modifier is AimCorrector:
		check_equal(modifier.get_status(), AimCorrector.STATUS_INVALID, "the status")
