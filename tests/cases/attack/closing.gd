extends TestCase
## The turn, the slide and the lunge.

const LUNGE := {"reach": 1.2, "max_lunge": 2.0, "hit_time": 0.2}


func test_a_lunge_arrives_with_the_blow_and_stops():
	for hertz in [30, 60, 120]:
		set_rates(hertz, hertz)
		for case in [[0.8, 0.0, true], [2.5, 1.3, true], [6.0, 2.0, false]]:
			var stage = add(Node3D.new())
			var fighter = Fighter.new(stage, LUNGE)
			Fighter.dummy(stage, case[0], 20)
			await fighter.next_tick()
			fighter.attack()
			var gone = await record(0.5, func(): return fighter.position.length())
			check_near(gone[-1], case[1], 0.001, "the way gone at %d Hz" % hertz)
			check_equal(fighter.endings, [case[2]], "what lunge_finished told")
			if case[1] > 0:
				check_near((gone.find(gone[-1]) + 1.0) / hertz, 0.2, 1e-3, "the time of arrival")
			stage.free()


func test_a_moving_target_is_reached_and_faced():
	for velocity in [Vector3.LEFT * 3, Vector3.FORWARD * 3, Vector3.BACK * 3]:
		for target_moves_first in [true, false]:
			var stage = add(Node3D.new())
			var fighter = Fighter.new(stage, LUNGE)
			var dummy = Fighter.dummy(stage, 2.3)
			fighter.process_physics_priority = 1 if target_moves_first else -1
			await fighter.next_tick()
			each_tick(func(_t): dummy.position += velocity / 60)
			fighter.attack()
			await fighter.assist.lunge_finished
			check_near(
				fighter.center().distance_to(dummy.position) - 0.3, 1.2, 0.005, "the distance"
			)
			check_at_most(fighter.angle_to(dummy), 0.01, "angle")
			stop_movers()
			await frame()
			stage.free()


func test_a_lunge_stops_before_a_fence_and_a_pit():
	for case in ["fence", "rail", "fence that the body ignores", "pit"]:
		var stage = add(Node3D.new())
		var length = 10.9 if case == "pit" else 20.0
		Props.box(stage, Vector3(0, -0.5, 10 - length / 2), Vector3(20, 1, length)).collision_layer = 5
		if case != "pit":
			var height = 0.05 if case == "rail" else 0.5
			Props.box(stage, Vector3(0, 0.5 - height / 2, -0.95), Vector3(9, height, 0.1))
		var fighter = await _standing_fighter(stage)
		fighter.collision_mask = 4 if "ignores" in case else 1
		Fighter.dummy(stage, 3.0, 10)
		await fighter.next_tick()
		check(fighter.attack() != null, "no target, " + case)
		var touched = await record(
			0.6, func(): return fighter.is_on_wall() or not fighter.is_on_floor()
		)
		check(true not in touched, "it hit the wall or fell, " + case)
		check_near(fighter.position.z, -0.55, 0.1, "where it stops, " + case)
		check_equal(fighter.endings, [false], "what lunge_finished told")
		stage.free()


func test_a_falling_or_flying_lunge_is_not_stopped_by_a_ledge_below_it():
	for gravity in [20.0, 0.0]:
		var stage = add(Node3D.new())
		Props.box(stage, Vector3(0, -0.5, 4.1), Vector3(20, 1, 10))
		var fighter = Fighter.new(stage, LUNGE, Transform3D(Basis(), Vector3.UP * 1.5))
		fighter.gravity = gravity
		Fighter.dummy(stage, 2.7).position.y += 1.5
		await fighter.next_tick()
		fighter.attack()
		await fighter.assist.lunge_finished
		check_near(fighter.position.z, -1.5, 0.15, "where it is at the blow")
		await frame()
		stage.free()


func test_a_lunge_follows_a_ramp_and_never_flies():
	for degrees in [20.0, -20.0]:
		var stage = add(Node3D.new())
		Props.box(stage, Vector3(0, -0.5, 4.6), Vector3(20, 1, 10))
		var slope = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(degrees)), Vector3(0, 0, -0.4))
		Props.box(stage, Vector3.ZERO, Vector3(20, 1, 10)).transform = slope.translated_local(
			Vector3(0, -0.5, -5)
		)
		var fighter = await _standing_fighter(stage)
		var dummy = Fighter.dummy(stage, 0)
		dummy.position = slope * Vector3(0, 0, -2.7) + Fighter.CENTER
		await fighter.next_tick()
		fighter.attack()
		check(false not in await record(0.6, fighter.is_on_floor), "it left the ground")
		check_near(fighter.center().distance_to(dummy.position) - 0.3, 1.2, 0.06, "the distance")
		check_equal(fighter.endings, [true], "what lunge_finished told")
		stage.free()


func test_a_lunge_ends_at_once_when_its_target_or_state_is_gone():
	for event in ["free", "queue_free", "teleport", "cancel", "remove"]:
		var stage = add(Node3D.new())
		var fighter = Fighter.new(stage, LUNGE)
		var dummy = Fighter.dummy(stage, 3.0)
		await fighter.next_tick()
		fighter.attack()
		await frames(4)
		match event:
			"teleport":
				dummy.position.x += 5
			"cancel":
				fighter.assist.cancel()
			"remove":
				stage.remove_child(dummy)
				dummy.queue_free()
			"free":
				dummy.free()
			"queue_free":
				dummy.queue_free()
		var before = fighter.transform
		check(not fighter.assist.is_lunging(), "it still lunges after " + event)
		await frames(15)
		check_equal(fighter.endings, [false], "what lunge_finished told")
		check_equal(fighter.transform, before, "the transform after " + event)
		stage.free()


func test_a_knockback_survives_the_end_of_a_lunge():
	var fighter = Fighter.new(self, LUNGE)
	Fighter.dummy(self, 3.0)
	await fighter.next_tick()
	fighter.attack()
	await frames(4)
	fighter.velocity = Vector3(0, 2, 5)
	fighter.assist.cancel()
	check_equal(fighter.velocity, Vector3(0, 2, 5), "the velocity")


func test_a_timed_turn_is_even_at_any_rate():
	for hertz in [30, 60, 240]:
		set_rates(hertz, hertz)
		var stage = add(Node3D.new())
		var fighter = Fighter.new(stage, {"turn_time": 0.2})
		var dummy = Fighter.dummy(stage, 2.0, 50)
		await fighter.next_tick()
		fighter.attack()
		await frame()
		var angles = Series.thin(await record(0.3, fighter.angle_to.bind(dummy)), hertz / 10)
		check_at_most(Series.worst_gap(angles, [25.0, 0.0, 0.0]), 0.01, "gap at %d Hz" % hertz)
		stage.free()


func test_a_pause_holds_a_lunge():
	var fighter = Fighter.new(self, LUNGE)
	Fighter.dummy(self, 2.5)
	await fighter.next_tick()
	fighter.attack()
	await frames(4)
	get_tree().paused = true
	await frames(30)
	check(fighter.assist.is_lunging(), "it ran out in the pause")
	get_tree().paused = false
	await seconds(0.3)
	check_near(fighter.position.z, -1.3, 0.001, "the way gone")


func test_a_loaded_state_replays_the_same_lunge_and_a_reset_ends_it():
	var fighter = Fighter.new(self, LUNGE.merged({"turn_time": 0.15}))
	Fighter.dummy(self, 2.5, 40)
	await fighter.next_tick()
	fighter.attack()
	await frames(3)
	var saved = [fighter.assist.save_state(), fighter.transform]
	var original = await record(0.3, func(): return fighter.transform)
	fighter.transform = saved[1]
	check(fighter.assist.load_state(saved[0]), "it refused its own state")
	check_equal(await record(0.3, func(): return fighter.transform), original, "the replay")
	fighter.transform = saved[1]
	fighter.assist.load_state(saved[0])
	check(not fighter.assist.load_state(saved[0].slice(1)), "it took a cut state")
	check_one_warning(["load_state()"])
	check(fighter.assist.is_lunging(), "a refused state ended the lunge")
	fighter.assist.reset()
	check_equal(
		[fighter.assist.is_lunging(), fighter.assist.get_target()], [false, null], "after reset()"
	)


func test_the_slide_needs_floor_input_and_a_slower_body():
	Props.box(self, Vector3.DOWN * 0.5, Vector3(20, 1, 20))
	var fighter = await _standing_fighter(self)
	fighter.aim_assist_parameters.slide_speed = 4.0
	var slide = func(input): return fighter.assist.try_slide_forward(fighter, fighter, input)
	check(not slide.call(Vector2.ZERO), "it slid with no input")
	fighter.velocity = Vector3(5, 0, 0)
	check(not slide.call(Vector2.UP), "it slowed a faster body")
	fighter.velocity = Vector3(1, 6, 0)
	check(slide.call(Vector2(0.3, 0.4)), "it did not slide")
	check_near(fighter.velocity, Vector3(0, 6, -2), 1e-5, "the velocity")
	await frames(3)
	check(not slide.call(Vector2.UP), "it slid in the air")


func _standing_fighter(stage):
	var fighter = Fighter.new(stage, LUNGE)
	fighter.gravity = 20.0
	await seconds(0.2)
	return fighter
