extends TestCase
## Saved state, and starting afresh.

const TICK := 1.0 / 60.0


func test_a_replay_gives_the_same_turns_bit_for_bit():
	var player = PadPlayer.new(self)
	player.let_go()
	var balls = [PadPlayer.ball(self, 20), PadPlayer.ball(self, 15)]
	var place = func(tick):
		balls[0].position = PadPlayer.place(20, 0.1 * tick)
		balls[1].position = PadPlayer.place(15, 9 - 0.05 * tick)
	var play = func(tick):
		place.call(tick)
		player.look = Vector2(14, 3 * sin(tick * 0.3))
		return [player.steer(TICK), player.assist.get_target()]
	var run = func(ticks, signal_between, stride):
		var turns = []
		for tick in ticks:
			if tick % stride == 0:
				await signal_between
			turns.append(play.call(tick))
		return turns

	await run.call(range(20), get_tree().physics_frame, 1)
	var saved = [player.assist.save_state(), player.turned]
	var first = await run.call(range(20, 70), get_tree().physics_frame, 1)
	check_equal([first[0][1], first[-1][1]], balls, "the first and last targets")
	for between in [get_tree().physics_frame, frame_drawn]:
		for stride in [1, 10]:
			check(player.assist.load_state(saved[0]), "the state was refused")
			player.face(saved[1])
			place.call(19)
			var again = await run.call(range(20, 70), between, stride)
			check(again == first, "a replay differs, %d calls to a %s" % [stride, between])


func test_other_bytes_are_refused():
	var player = PadPlayer.new(self)
	var ball = PadPlayer.ball(self, 10)
	await frames(3)
	var saved = player.assist.save_state()
	for row in [[saved.slice(1), "damaged"], [player.eyes.save_state(), "another kind"]]:
		check(not player.assist.load_state(row[0]), "it was loaded")
		check_one_warning(["load_state()", row[1]])
		check_equal(player.assist.save_state(), saved, "the state")
	ball.free()
	check(player.assist.load_state(saved), "a state whose target is gone was refused")
	check_equal(player.assist.get_target(), null, "the target")


func test_after_a_reset_there_is_no_swing():
	var player = PadPlayer.new(self)
	var ball = PadPlayer.ball(self, 10)
	player.move = Vector2.UP
	each_frame(func(t): ball.position = PadPlayer.place(10, 10 * t))
	await seconds(0.3)
	stop_movers()
	player.assist.reset()
	ball.position.x += 0.5
	var before = player.turned
	check_near(player.share(), 0.5, 0.001, "the share in the first call")
	await frames(5)
	check(before.x > 1, "it had not been following")
	check_equal(player.turned, before, "the view")
