extends TestCase
## Moving a lock from one target to the next on the screen.

## Five enemies, from left to right as seen from `CAMERA`, at mixed depths.
const PLACES := [
	Vector3(-4, 0, -3),
	Vector3(-5, 1, -14),
	Vector3(0.2, 0, -5),
	Vector3(3, 2, -16),
	Vector3(2.5, 0, -2)
]
const CAMERA := Vector3(0, 2, 5)


func test_switching_visits_each_enemy_in_its_order_on_the_screen():
	var views = {
		"level": Transform3D(Basis(), CAMERA),
		"rolled": Transform3D(Basis(Vector3.BACK, 1.2), CAMERA),
		"upside down": Transform3D(Basis(Vector3.BACK, PI), CAMERA),
		"behind them": Transform3D(Basis(Vector3.UP, PI), Vector3(1, 3, -24)),
		"orthogonal": Transform3D(Basis(), CAMERA),
	}
	for view in views:
		for order in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [2, 4, 0, 3, 1]]:
			var stage = add(Node3D.new())
			var lock = _player(stage)
			var camera = lock.get_node(lock.camera_node)
			camera.transform = views[view]
			if view == "orthogonal":
				camera.set_orthogonal(30, 0.1, 100)
			var foes = order.map(func(i): return Foe.plain(stage, PLACES[i]))
			await lock.get_parent().next_tick()
			for direction in [Vector2.RIGHT, Vector2.DOWN]:
				var shown = func(foe):
					return camera.unproject_position(foe.position + Fighter.CENTER).dot(direction)
				if view == "orthogonal" and direction == Vector2.DOWN:
					continue
				foes.sort_custom(func(a, b): return shown.call(a) < shown.call(b))
				lock.lock_to(foes[0])
				check_equal(_tour(lock, direction), foes.slice(1), "the way there, " + view)
				check_equal(lock.get_target(), foes[-1], "the target at the edge")
				foes.reverse()
				check_equal(_tour(lock, -direction), foes.slice(1), "the way back, " + view)
			await strike(stage)


func test_a_flick_is_one_switch_however_the_stick_behaves():
	var sticks = {
		"is held": func(t): return minf(t * 20, 1.0),
		"springs back":
		func(t): return 1.0 if t < 0.2 else cos((t - 0.2) * 60) * exp(-(t - 0.2) * 5),
		"trembles at the rim": func(t): return 0.7 + 0.25 * sin(t * 70),
		"trembles at rest": func(t): return 0.25 * sin(t * 70),
		"is flicked twice": func(t): return float(fmod(t, 0.5) < 0.1 and t < 0.9),
	}
	var counts = {"trembles at rest": 0, "is flicked twice": 2}
	for fps in [30, 60, 240]:
		set_rates(fps)
		for stick in sticks:
			var stage = add(Node3D.new())
			var lock = _player(stage)
			var foes = PLACES.map(func(place): return Foe.plain(stage, place))
			await lock.get_parent().next_tick()
			lock.lock_to(foes[1])
			each_frame(func(t): lock.add_switch_input(Vector2(sticks[stick].call(t), 0), 1.0 / fps))
			await seconds(1.2)
			var expected = foes.slice(1, 2 + counts.get(stick, 1))
			check_equal(lock.get_meta("changes"), expected, "if it %s at %d fps" % [stick, fps])
			await strike(stage)


func test_a_boss_is_switched_between_its_lock_points():
	var lock = _player(self)
	var boss = Foe.plain(self, Vector3(0, 0, -8))
	var points = [-2.0, 0.1, 2.0].map(func(x): return Foe.lock_point(boss, Vector3(x, 2, 0)))
	var other = Foe.plain(self, Vector3(5, 0, -8))
	await lock.get_parent().next_tick()
	check_equal(lock.try_lock(), boss, "the target")
	check_equal(lock.get_target_point(), points[1].global_position, "the first point")
	for case in [[-1, 0], [-1, 0], [1, 1], [1, 2]]:
		lock.switch_target(Vector2(case[0], 0))
		check_equal(lock.global_position, points[case[1]].global_position, "the locked point")
	check_equal(lock.switch_target(Vector2.RIGHT), other, "the target past the last point")
	lock.lock_to(points[0])
	check_equal([lock.get_target(), lock.position], [boss, points[0].global_position], "the lock")
	points[0].free()
	await frame()
	check_near(lock.global_position, boss.position + Fighter.CENTER, 1e-5, "with its point gone")


func test_a_switch_passes_over_the_hidden_and_the_filtered():
	var lock = _player(self)
	var foes = PLACES.map(func(place): return Foe.plain(self, place))
	Props.box(self, PLACES[2] + Vector3.BACK, Vector3(1, 5, 0.2))
	lock.target_filter = func(target): return target != foes[1]
	await lock.get_parent().next_tick()
	check_equal(lock.switch_target(Vector2.RIGHT), null, "a switch with no lock")
	lock.lock_to(foes[0])
	check_equal(_tour(lock, Vector2.RIGHT), foes.slice(3), "the targets")


func _player(stage):
	var lock = Foe.lock_on(Fighter.new(stage))
	lock.camera_node = lock.get_path_to(Props.camera(stage, CAMERA))
	return lock


func _tour(lock, direction):
	var visited = []
	while visited.size() < 9 and lock.switch_target(direction):
		visited.append(lock.get_target())
	return visited
