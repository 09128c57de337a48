extends TestCase
## A simulated player tracks a strafing target, without help and with it.

const DISTANCE := 15.0
const RADIUS := 0.4
const SPEED := 4.0
const DURATION := 30.0


## Sees everything 200 ms late. It steers against the error, adds a share of the target's own rate,
## and has a thumb that wavers.
class Human:
	const REACTION := 0.2
	## In degrees a second, root mean square, on each axis.
	const WAVER := 3.0

	var hits := 0.0
	## On the error, in 1/s.
	var _gain: float
	## The share of the target's rate.
	var _lead: float
	## Null for no help.
	var _player: PadPlayer
	var _view := Vector2.ZERO
	var _seen := []

	func _init(gain, lead, player = null):
		_gain = gain
		_lead = lead
		_player = player

	func play(target, time, delta):
		var look = Vector2.ZERO
		var then = _seen.size() - roundi(REACTION / delta)
		if then > 0:
			var rate = (_seen[then][0] - _seen[then - 1][0]) / delta
			look = _gain * (_seen[then][0] - _seen[then][1]) + _lead * rate
			look += Vector2(_waver(time), _waver(time + 50))
		if _player:
			_player.look = look
			_player.steer(delta)
		_view = _player.turned if _player else _view + look * delta
		_seen.append([Vector2(rad_to_deg(atan2(-target.x, -target.z)), 0), _view])
		var sight = Basis.from_euler(Vector3(deg_to_rad(_view.y), deg_to_rad(_view.x), 0))
		if target.cross(sight.z).length() < RADIUS:
			hits += delta

	func _waver(t):
		return WAVER * (sin(2.3 * t) + sin(5.9 * t) + sin(13.1 * t)) / sqrt(1.5)


func test_time_on_target_rises_by_half():
	for fps in [30, 60, 240]:
		set_rates(fps)
		var stage = add(Node3D.new())
		var ball = PadPlayer.ball(stage, DISTANCE, 0, RADIUS)
		# Without help, the score is that of the best of many habits, picked in hindsight.
		var unaided = []
		for gain in [3, 4, 5, 6, 8]:
			for lead in [0.25, 0.5, 0.75, 1]:
				unaided.append(Human.new(gain, lead))
		# A practised player pushes twice as hard against an error, since the look is halved.
		var aided = [4, 8].map(func(gain): return Human.new(gain, 0.75, _idle_player(stage)))
		var path = _strafing()
		var play = func(t):
			ball.position.x = path[roundi(t * 240)]
			for human in unaided + aided:
				human.play(ball.position, t, 1.0 / fps)
		each_frame(play)
		await seconds(DURATION)

		var score = func(human): return 100 * human.hits / DURATION
		var scores = [Series.worst(unaided.map(score))] + aided.map(score)
		var text = "note on target at %d fps: %.1f%% off, %.1f%% on, %.1f%% on and practised"
		print(text % ([fps] + scores))
		check_at_least(scores[2] / scores[0], 1.5, "the rise at %d fps" % fps)
		stop_movers()
		stage.free()


func _idle_player(stage):
	var player = PadPlayer.new(stage)
	player.let_go()
	return player


## Where the target is in each 240th of a second. It turns round after 0.5 to 1.5 s, in 0.2 s.
func _strafing():
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var path = [0.0]
	var velocity = 0.0
	var goal = SPEED
	while path.size() < (DURATION + 1) * 240:
		for step in random.randi_range(120, 360):
			velocity = move_toward(velocity, goal, 2 * SPEED / 0.2 / 240)
			path.append(path[-1] + velocity / 240)
		goal = -goal
	return path
