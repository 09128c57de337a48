extends TestCase
## Which target a lock takes, and what it does with bad input.


func test_it_takes_the_best_aligned_the_nearest_or_the_best_scored():
	var lock = Foe.lock_on(Fighter.new(self))
	var aligned = Foe.plain(self, Vector3(0.5, 0, -15))
	var near = Foe.plain(self, Vector3(2, 0, -3))
	var high = Foe.plain(self, Vector3(-3, 2, -10))
	var behind = Foe.plain(self, Vector3(0, 0, 2))
	Foe.plain(self, Vector3(0, 0, -20.5))
	await lock.get_parent().next_tick()
	check_equal(lock.find_targets(), [aligned, high, near], "the targets by alignment")
	check(not lock.is_locked(), "find_targets() locked")
	check_equal(lock.try_lock(), aligned, "the target by alignment")
	lock.priority = LockOnAimAssist.PRIORITY_DISTANCE
	check_equal(lock.try_lock(), near, "the target by distance")
	lock.max_angle = PI
	check_equal(lock.try_lock(), behind, "the target of a tower")
	lock.target_score = func(target): return target.position.y
	check_equal(lock.find_targets(), [high, behind, near, aligned], "the targets by score")
	check_equal(lock.try_lock(), high, "the target by score")
	lock.unlock()
	check_equal(lock.get_meta("changes"), [aligned, near, behind, high, null], "the changes")
	check_equal(lock.get_meta("losses"), [], "the losses")


func test_an_enemy_with_many_hurtboxes_is_one_target_and_the_player_is_none():
	var fighter = Fighter.new(self)
	Fighter.dummy(fighter, 0.5)
	var lock = Foe.lock_on(fighter, {"target_group": &"enemies"})
	var enemy = Foe.boned(self, Vector3(0, 0, -6), Node3D.new())
	await frames(3)
	await fighter.next_tick()
	check_equal(lock.find_targets(), [enemy], "the targets")
	lock.target_group = &""
	check_equal(lock.find_targets(), [enemy], "the targets with no group")
	lock.lock_to(enemy.find_children("*", "Area3D", true, false)[0])
	check_equal(lock.get_target(), enemy, "the target, given a hurtbox")


func test_a_call_between_ticks_locks_by_the_next_tick():
	var lock = Foe.lock_on(Fighter.new(self))
	var foe = Foe.plain(self, Vector3(0, 0, -6))
	await frames(3)
	check_equal(lock.try_lock(), null if is_threaded() else foe, "what it returns")
	await frame()
	check_equal(lock.get_meta("changes"), [foe], "the changes")


func test_auto_lock_searches_ten_times_a_second():
	var asked = []
	var filter = func(target):
		asked.append(target)
		return target.has_meta("hostile")
	var lock = Foe.lock_on(Fighter.new(self), {"auto_lock": true, "target_filter": filter})
	var foe = Foe.plain(self, Vector3(0, 0, -6))
	await frames(5)
	for hertz in [30, 60, 120]:
		set_rates(hertz, hertz)
		asked.clear()
		await seconds(3.0)
		check_near(asked.size() / 3.0, 10.0, 0.4, "searches a second at %d Hz" % hertz)
	foe.set_meta("hostile", true)
	await seconds(0.11)
	check_equal(lock.get_meta("changes"), [foe], "the changes")


func test_a_score_that_is_no_number_is_told_once_and_locks_nothing():
	Foe.plain(self, Vector3(0, 0, -6))
	for answer in [NAN, null, "high"]:
		var score = func(_target): return answer
		var lock = Foe.lock_on(Fighter.new(self), {"target_score": score, "auto_lock": true})
		await lock.get_parent().next_tick()
		check_equal([lock.try_lock(), lock.find_targets()], [null, []], "what it found")
		await seconds(2.0)
		check_one_warning(["LockOnAimAssist", "target_score", "NaN"])
		check_equal(lock.get_meta("changes"), [], "the changes")
		await strike(lock.get_parent())


func test_a_target_of_another_type_is_told_once_and_the_lock_is_kept():
	var foe = Foe.plain(self, Vector3(0, 0, -6))
	var fighter = Fighter.new(self)
	var lock = Foe.lock_on(fighter)
	await fighter.next_tick()
	lock.lock_to(foe)
	for wrong in [foe.get_path(), "Foe", 3, self.get_tree()]:
		lock.lock_to(wrong)
	check_one_warning(["LockOnAimAssist", "lock_to()", "not a Node3D"])
	check_equal(lock.get_target(), foe, "the target")
	check(not fighter.assist.try_attack_target(fighter, fighter, foe.get_path()), "it attacked")
	check_one_warning(["AttackAimAssist", "try_attack_target()", "not a Node3D"])
	var freed = Node3D.new()
	freed.free()
	for nothing in [null, freed]:
		lock.lock_to(foe)
		lock.lock_to(nothing)
		check(not lock.is_locked(), "it is still locked")


func test_a_bad_set_up_is_told_once_and_works_when_mended():
	var foe = Foe.plain(self, Vector3(0, 0, -6))
	var faults = {
		"origin_node": ^"Nowhere",
		"camera_node": ^"../Camera",
		"collision_mask": 0,
		"max_range": NAN,
		"lost_sight_time": -1.0,
		"priority": 7,
	}
	for property in faults:
		var lock = Foe.lock_on(Fighter.new(self))
		var sound = lock.get(property)
		lock.set(property, faults[property])
		await frames(10)
		await lock.get_parent().next_tick()
		check_equal(lock.try_lock(), null, "the target with a bad " + property)
		var warning = check_one_warning([property])
		check_equal(Array(lock.get_setup_problems()), [warning], "the list of problems")
		lock.set(property, sound)
		check_equal(lock.try_lock(), foe, "the target with a mended " + property)
		await strike(lock.get_parent())


func test_a_stick_that_is_not_finite_is_told_once():
	var lock = Foe.lock_on(Fighter.new(self))
	var foes = [0, 3].map(func(x): return Foe.plain(self, Vector3(x, 0, -6)))
	await lock.get_parent().next_tick()
	lock.try_lock()
	for case in [[Vector2.INF, 0.1], [Vector2(NAN, 0), 0.1], [Vector2.RIGHT, -1.0]]:
		lock.add_switch_input(case[0], case[1])
	check_one_warning(["add_switch_input()", "NaN"])
	check_equal(lock.switch_target(Vector2.ZERO), null, "a switch in no direction")
	check_equal(lock.get_meta("changes"), [foes[0]], "the changes")


func test_handlers_filters_and_scores_may_call_back_or_free_anything():
	for hook in ["target_changed", "lock_lost", "target_filter", "target_score"]:
		for deed in ["try_lock", "unlock", "reset", "free target", "free lock", "free player"]:
			var stage = add(Node3D.new())
			var lock = Foe.lock_on(Fighter.new(stage))
			var foes = [0, 3].map(func(x): return Foe.plain(stage, Vector3(x, 0, -6)))
			var victims = {
				"free target": foes[0], "free lock": lock, "free player": lock.get_parent()
			}
			var calls = []
			var callback = func(_argument):
				calls.append(deed)
				if deed not in victims:
					victims["free lock"].call(deed)
				elif is_instance_valid(victims[deed]) and deed == "free target":
					victims[deed].free()
				elif is_instance_valid(victims[deed]):
					victims[deed].queue_free()
				return 1
			if lock.has_signal(hook):
				lock.connect(hook, callback)
			else:
				lock.set(hook, callback)
			await lock.get_parent().next_tick()
			lock.try_lock()
			lock.switch_target(Vector2.RIGHT)
			foes[1].position.z = -90
			await frames(5)
			check(0 < calls.size() and calls.size() < 30, "%s ran %d times" % [hook, calls.size()])
			await strike(stage)
