extends TestCase
## How the view turns.


func test_the_view_stays_still_while_both_sticks_rest():
	var player = PadPlayer.new(self)
	var ball = PadPlayer.ball(self, 10, 20)
	each_frame(func(t): ball.position = PadPlayer.place(10, 20 - 40 * t))
	await seconds(1)
	check_equal(player.turned, Vector2.ZERO, "the turn")
	check_equal(player.changes, [ball, null], "the targets")


func test_the_view_always_goes_the_way_of_the_stick():
	for push in [Vector2(-0.1, 0), Vector2(-30, 0), Vector2(-2, 2)]:
		var stage = add(Node3D.new())
		var player = PadPlayer.new(stage, {"slowdown": 1.0, "tracking": 1.0, "strength": 2.0})
		var ball = PadPlayer.ball(stage, 10)
		await frames(3)
		player.look = push
		each_frame(func(t): ball.position = PadPlayer.place(10, 20 * t))
		var steps = Series.steps(await record(0.5, func(): return player.turned))
		check(steps.all(func(step): return step.sign() == push.sign()), "it went against %s" % push)
		check_equal(player.changes[0], ball, "the target")
		stop_movers()
		stage.free()


func test_the_look_slows_by_the_angle_from_the_edge_of_any_shape():
	var player = PadPlayer.new(self)
	player.let_go()
	var hull = ConvexPolygonShape3D.new()
	hull.points = [Vector3(0.5, 0, 0), Vector3(-1, 1, 0), Vector3(-1, -1, 1), Vector3(-1, -1, -1)]
	var edges = {
		CapsuleShape3D.new(): asin(0.05),
		CylinderShape3D.new(): asin(0.05),
		BoxShape3D.new(): atan2(0.5, 9.5),
		hull: atan2(0.5, 10),
	}
	for shape in edges:
		var target = Fighter.hurtbox(self, Vector3(0, 0, -10), shape)
		for row in [[-1.0, 0.5], [0.9, 0.5], [3.0, 0.75], [5.1, 1.0]]:
			player.face(Vector2(-rad_to_deg(edges[shape]) - row[0], 0))
			await frames(3)
			check_near(player.share(), row[1], 0.01, "the share %s° from %s" % [row[0], shape])
		target.free()


func test_the_angles_shrink_with_the_zoom():
	var player = PadPlayer.new(self)
	player.let_go()
	var camera = Props.camera(player.eyes, Vector3.ZERO)
	player.eyes.camera_node = camera.get_path()
	PadPlayer.ball(self, 10, rad_to_deg(asin(0.05)) + 1.0)
	var tripled = 2 * rad_to_deg(atan(tan(deg_to_rad(37.5)) / 3))
	for row in [[100.0, 0.5], [75.0, 0.5], [tripled, 0.75], [10.0, 1.0]]:
		camera.fov = row[0]
		await frames(3)
		check_near(player.share(), row[1], 0.01, "the share at a field of view of %s" % row[0])


func test_the_view_follows_its_share_on_any_body_and_from_any_callback():
	var tilted = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 2), Vector3(5000, 0, 0))
	for place in [Transform3D(), tilted]:
		for in_ticks in [false, true]:
			var stage = add(Node3D.new())
			stage.transform = place
			var player = PadPlayer.new(stage)
			player.looks_in_ticks = in_ticks
			player.move = Vector2.UP
			player.face(Vector2(0, 40))
			var ball = PadPlayer.ball(stage, 10, 0, 1.5)
			var put = func(share):
				var angles = Vector3(deg_to_rad(40 + 5 * share), deg_to_rad(10 * share), 0)
				ball.position = Basis.from_euler(angles) * Vector3(0, 0, -10)
			put.call(0)
			await frames(3)
			each_tick(func(t): put.call(minf(t * 2, 1)))
			await seconds(0.9)
			check_near(player.turned, Vector2(6, 43), 0.02, "the view")
			stop_movers()
			stage.free()


func test_the_view_follows_when_the_player_strafes():
	var player = PadPlayer.new(self, {"tracking": 1.0})
	PadPlayer.ball(self, 10)
	await frames(3)
	player.move = Vector2.RIGHT
	each_frame(func(t): player.position.x = minf(4 * t, 2))
	await seconds(0.9)
	check_near(player.turned, Vector2(rad_to_deg(atan(0.2)), 0), 0.02, "the view")


func test_an_orbiting_camera_does_not_chase_its_own_turn():
	var player = PadPlayer.new(self, {"slowdown": 0.0, "tracking": 1.0})
	player.eyes.camera_node = Props.camera(player.eyes, Vector3(0.8, 0, 3)).get_path()
	var ball = PadPlayer.ball(self, 3, -15, 1)
	await frames(3)
	player.look = Vector2(10, 0)
	await frames(30)
	check_near(player.turned, Vector2(5, 0), 0.001, "the view")
	check_equal(player.changes, [ball], "the targets")


func test_a_sweep_and_a_chase_are_the_same_at_any_frame_rate():
	for row in [[120.0, -25.0, 0.0], [40.0, -12.0, 0.0], [8.0, -4.0, 15.0]]:
		var runs = []
		for fps in [30, 60, 240]:
			set_rates(fps)
			var stage = add(Node3D.new())
			var player = PadPlayer.new(stage)
			var ball = PadPlayer.ball(stage, 20)
			player.face(Vector2(row[1], 0))
			await seconds(0.1)
			player.look = Vector2(row[0], 0)
			each_frame(func(t): ball.position = PadPlayer.place(20, -row[2] * t))
			runs.append(Series.thin(await record(0.8, func(): return player.turned.x), fps / 30))
			check_equal(player.changes, [ball, null], "the targets")
			stop_movers()
			stage.free()
		var gap = Series.worst(
			[Series.worst_gap(runs[0], runs[2]), Series.worst_gap(runs[1], runs[2])]
		)
		check_at_most(gap, 0.25, "degrees between the frame rates, at %s°/s" % row[0])


func test_a_target_that_moves_in_ticks_is_followed_smoothly():
	set_rates(240, 60)
	var player = PadPlayer.new(self, {"tracking": 1.0})
	var ball = PadPlayer.ball(self, 10)
	ball.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_INHERIT
	player.move = Vector2.UP
	each_tick(func(t): ball.position = PadPlayer.place(10, 24 * t))
	await seconds(0.4)
	var steps = Series.steps(await record(0.3, func(): return player.turned.x))
	var limit = 0.01 if get_tree().physics_interpolation else 0.5
	check_at_most(Series.span(steps) / 0.1, limit, "the ripple, as a share of the turn")
	check_near(Series.worst(steps), 0.1, 0.025, "the turn in a frame")


func test_a_teleport_is_not_followed_and_a_hitch_does_not_overshoot():
	var player = PadPlayer.new(self, {"tracking": 1.0})
	var ball = PadPlayer.ball(self, 40, 0, 2)
	player.move = Vector2.UP
	await frames(3)
	ball.position.x = 1.5
	await frames(10)
	check_equal([player.turned, player.changes], [Vector2.ZERO, [ball]], "the view and targets")
	ball.position.x = 0
	player.steer(1.0)
	check_near(player.turned.x, 2.1, 0.05, "the turn after 2.15° in a second")
