extends TestCase
## Bad set-ups, bad arguments, and callbacks that meddle.

const LOOK := Vector2(0.01, 0.002)


func test_each_fault_is_told_once_and_the_look_passes_through():
	for fault in [
		["aim_node", ^"", "aim_node is empty"],
		["aim_node", ^"..", "which is a CharacterBody3D"],
		["collision_mask", 0, "collision_mask is 0"],
		["slowdown", NAN, "slowdown is negative or not"],
		["max_range", INF, "max_range is negative or not"],
		["inner_angle", 1.0, "larger than outer_angle"],
	]:
		var stage = add(Node3D.new())
		var player = PadPlayer.new(stage)
		var assist = player.assist
		PadPlayer.ball(stage, 10)
		var sound = assist.get(fault[0])
		assist.set(fault[0], fault[1])
		await frames(5)
		check_equal(assist.adjust_look(LOOK, Vector2.UP, 0.01), LOOK, "the turn")
		var warning = check_one_warning(["StickAimAssist", fault[2]])
		check_equal(Array(assist.get_setup_problems()), [warning], "the problems")
		assist.set(fault[0], sound)
		await frames(3)
		check_near(player.share(), 0.5, 0.001, "the share once mended")
		stage.free()


func test_a_bad_argument_is_told_once_and_leaves_no_trace():
	var player = PadPlayer.new(self)
	PadPlayer.ball(self, 10)
	await frames(3)
	var before = player.assist.save_state()
	for row in [
		[Vector2(NAN, 0), Vector2.UP, 0.01, Vector2.ZERO],
		[Vector2(0, INF), Vector2.UP, 0.01, Vector2.ZERO],
		[LOOK, Vector2(NAN, 0), 0.01, LOOK],
		[LOOK, Vector2.UP, NAN, LOOK],
		[LOOK, Vector2.UP, -1.0, LOOK],
		[LOOK, Vector2.UP, 0.0, LOOK],
	]:
		check_equal(player.assist.adjust_look(row[0], row[1], row[2]), row[3], "the turn")
	check_one_warning(["adjust_look() was given a NaN"])
	check_equal(player.assist.save_state(), before, "the state")


func test_a_filter_that_gives_no_answer_is_told_once():
	var player = PadPlayer.new(self, {"target_filter": func(_one, _other): return true})
	PadPlayer.ball(self, 10)
	await frames(5)
	check_one_warning(["take one argument"])
	check_equal(player.changes, [], "the targets")


func test_a_bad_setting_that_the_filter_makes_gives_no_help_and_is_told_once():
	PadPlayer.ball(self, 10)
	for property in ["max_range", "inner_angle", "outer_angle", "slowdown", "tracking", "strength"]:
		for value in [INF, NAN, -1.0]:
			var player = PadPlayer.new(self)
			player.let_go()
			await frames(4)
			player.assist.target_filter = func(_target):
				player.assist.set(property, value)
				return true
			var look = Vector2(1e-3, 0)
			var turn = player.assist.adjust_look(look, Vector2.UP, 0.02)
			check_equal(turn, look, "the turn with %s at %s" % [property, value])
			await frames(2)
			check_one_warning([property])
			player.free()


func test_filters_and_handlers_may_call_back_or_free_anything():
	var deeds = {
		"look": func(player): player.share(),
		"reset": func(player): player.assist.reset(),
		"load": func(player): player.assist.load_state(player.assist.save_state()),
		"set": func(player): player.assist.max_range += 1,
		"targets": func(player): player.get_parent().get_child(1).free(),
		"remove": func(player): player.get_parent().remove_child(player),
		"player": func(player): player.free(),
	}
	for in_filter in [false, true]:
		for deed in deeds:
			var stage = add(Node3D.new())
			var player = PadPlayer.new(stage)
			player.let_go()
			var balls = add(Node3D.new(), stage)
			PadPlayer.ball(balls, 10)
			PadPlayer.ball(balls, 12)
			var done = []
			var meddle = func(_target):
				if done.is_empty():
					done.append(deed)
					deeds[deed].call(instance_from_id(stage.get_meta("player")))
				return true
			stage.set_meta("player", player.get_instance_id())
			if in_filter:
				player.assist.target_filter = meddle
			else:
				# The engine refuses to see a node freed while it emits.
				if deed == "player":
					deeds[deed] = func(doomed): doomed.queue_free()
				player.assist.target_changed.connect(meddle)
			await frames(3)
			var turn = player.assist.adjust_look(LOOK, Vector2.UP, 0.01)
			var is_gone = in_filter and deed in ["targets", "player"]
			check_equal([done, turn], [[deed], LOOK if is_gone else LOOK / 2], "the deed and turn")
			deeds["player"] = func(doomed): doomed.free()
			await frames(2)
			if is_instance_valid(player):
				check(player.share() > 0.49, "the look is lost after " + deed)
				player.free()
			stage.free()
