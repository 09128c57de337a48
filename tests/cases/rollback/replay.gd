extends TestCase
## Saving a state, running on, loading it and replaying.

const TICK := 1.0 / 60.0


## Characters with every modifier, and inputs that depend on nothing but the tick's number.
class Cast:
	var nodes := []
	var _gunner: Gunner
	var _sidearm: Probe
	var _mech: Mech

	func _init(test, with_rays = true):
		Props.wall(test, 30)
		Props.box(test, Vector3(0, 0, -3), Vector3(0.3, 6, 0.3))
		_gunner = Gunner.new(test, {"properties": {"steadiness": 0.5}}).with_offset()
		_gunner.offset.translation_mode = RootOffsetModifier.MODE_INTERPOLATE
		_gunner.ray.smoothing_half_life = 0.05
		_sidearm = _gunner.add_gun(-8.0)
		_add_look_at(_gunner)
		nodes = [_gunner.ray, _gunner.offset, _gunner.corrector]
		if not with_rays:
			_gunner.aim_at(_gunner.target)
			nodes.pop_front()
			return
		_mech = Mech.new(test, {"at": Transform3D(Basis(), Vector3(20, 0, 0))})
		nodes.append(_mech.stabilizer)

	func stop_interpolating():
		for body in [_gunner, _mech].filter(is_instance_valid):
			body.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF

	func give_input(tick):
		_gunner.rotation.y = 0.4 * floorf(tick % 32 / 16.0)
		_gunner.position.x = 0.3 * sin(tick * 0.2)
		_gunner.ray.rotation.y = 0.2 * sin(tick * 0.1)
		var corrector = _gunner.corrector
		corrector.enabled = tick % 40 < 33
		corrector.projectile_speed = 30.0 if tick % 50 > 42 else 0.0
		corrector.projectile_gravity = Vector3.DOWN * 9.8
		corrector.muzzle_node = corrector.get_path_to(_sidearm if tick > 26 else _gunner.muzzle)
		if _mech:
			_mech.walk(tick * TICK)
			_mech.rotation.y = 0.01 * tick
			_mech.stabilizer.gait_period = 0.7 if tick > 40 else 0.0
			if tick % 30 < 15:
				_mech.stabilizer.add_aim_input(0.01, 0.001)

	func step(tick):
		give_input(tick)
		for node in nodes:
			node.step(TICK)
		return pose()

	## The real bones, as their attachments have them.
	func pose():
		var probes = [_gunner.muzzle.get_parent(), _gunner.root]
		if _mech:
			probes += _mech.muzzles + [_mech.torso]
		return var_to_bytes(probes.map(func(probe): return probe.get_parent().transform))

	func save():
		return nodes.map(func(node): return node.save_state())

	func go_back_to(states):
		return range(nodes.size()).all(func(i): return nodes[i].load_state(states[i]))

	## One of the engine's own modifiers, whose result the corrector has to see.
	func _add_look_at(gunner):
		var look = LookAtModifier3D.new()
		gunner.skeleton.add_child(look)
		gunner.skeleton.move_child(look, 1)
		look.bone_name = "Spine"
		look.influence = 0.3
		look.target_node = look.get_path_to(gunner.target)


## Steps after the skeleton has been given the frame's time, and before its pass.
class Stepper:
	extends Node

	var node: Node

	func _process(delta):
		node.step(delta)


func test_ten_ticks_in_one_frame_give_the_poses_of_ten_real_ticks():
	var cast = Cast.new(self)
	for fps in [30, 60, 144]:
		set_rates(fps)
		await frames(5)
		await _in_ticks(cast, range(20), 1)
		var start = cast.save()
		var original = await _in_ticks(cast, range(20, 60), 1)
		var end = cast.save()
		await frames(3)
		await get_tree().physics_frame
		check(cast.go_back_to(start), "a node refused its own state")
		var replay = range(20, 30).map(cast.step) + await _in_ticks(cast, range(30, 60), 10)
		check_equal(_first_difference(replay, original), -1, "the tick that differs, at %d" % fps)
		check(cast.save() == end, "the states differ at %d fps" % fps)
		check((await _in_ticks(cast, range(20, 60), 10)) != original, "the state has no effect")


func test_steps_and_frames_give_the_same_poses():
	# With threaded physics, a frame's trace is a tick old.
	var cast = Cast.new(self, not is_threaded())
	cast.stop_interpolating()
	await _in_frames(cast, range(20))
	var start = cast.save()
	var original = await _in_frames(cast, range(20, 60))

	cast.go_back_to(start)
	check_equal(_first_difference(await _in_frames(cast, range(20, 60)), original), -1, "by frames")

	await get_tree().physics_frame
	cast.go_back_to(start)
	var replay = range(20, 30).map(cast.step)
	await frame()
	check(cast.pose() == replay[-1], "the frame does not show the last step")
	replay += await _in_frames(cast, range(30, 60))
	check_equal(_first_difference(replay, original), -1, "by ten steps, and then frames")


func test_a_lunge_replays_with_ten_ticks_in_one_frame():
	var fighter = Fighter.new(self, {"max_lunge": 3.0, "hit_time": 0.4, "turn_time": 0.3})
	fighter.set_physics_process(false)
	var dummy = Fighter.dummy(self, 3.5, 40.0)
	var home = dummy.position
	var tick = func(number):
		dummy.position = home + Vector3.RIGHT * 0.02 * number
		if fighter.assist.is_lunging():
			fighter.velocity = fighter.assist.get_lunge_velocity(TICK)
		fighter.position += fighter.velocity * TICK
		fighter.assist.step(TICK)
		return [fighter.transform, fighter.velocity]
	await fighter.next_tick()
	fighter.attack()
	var original = []
	var states = []
	for number in 30:
		states.append(fighter.assist.save_state())
		original.append(tick.call(number))
		await get_tree().physics_frame
	check_equal(original.find_custom(func(at): return not at[1]), 23, "the tick of the blow")

	for first in [5, 20]:
		fighter.transform = original[first - 1][0]
		fighter.velocity = original[first - 1][1]
		dummy.position = home + Vector3.RIGHT * 0.02 * (first - 1)
		check(fighter.assist.load_state(states[first]), "it refused its own state")
		var replay = range(first, first + 10).map(tick)
		check_equal(_first_difference(replay, original.slice(first, first + 10)), -1, "the replay")
	check_equal(fighter.endings, [true, true], "how the lunges ended")


func test_a_model_turns_smoothly_in_the_frames_between_steps():
	set_rates(240)
	var gunner = Gunner.new(self, {"properties": {"enabled": false}}).with_offset()
	each_tick(func(_seconds): gunner.offset.step(TICK))
	await seconds(0.1)
	gunner.teleport(Transform3D(Basis(Vector3.UP, PI / 2)))
	var yaws = await record(0.2, gunner.root_yaw)
	check_at_least(Series.least(Series.steps(yaws.slice(8))), 0.3, "the least turn in a frame")
	check_near(yaws[-1], 45.0, 3.0, "the yaw after a half-life")


func test_a_modifier_that_is_not_stepped_keeps_its_own_time():
	var stepped = Gunner.new(self).with_offset()
	var plain = Gunner.new(self).with_offset()
	await frames(3)
	var stepper = add(Stepper.new())
	stepper.node = stepped.corrector
	for gunner in [stepped, plain]:
		gunner.teleport(Transform3D(Basis(Vector3.UP, 1.0)))
	var gaps = await record(0.3, func(): return absf(stepped.root_yaw() - plain.root_yaw()))
	check_at_most(Series.worst(gaps), 0.01, "the gap between the two models")


func test_a_step_solves_for_a_character_that_nobody_sees():
	var gunner = Gunner.new(self, {"properties": {"skip_when_unseen": true}})
	await frames(3)
	await get_tree().physics_frame
	gunner.corrector.step(TICK)
	var muzzle = gunner.muzzle.global_transform
	var way = gunner.target.global_position - muzzle.origin
	check_at_most(Series.difference(-muzzle.basis.z, way), 0.01, "the real muzzle's miss")


func test_a_bad_delta_is_explained_and_changes_nothing():
	var cast = Cast.new(self)
	await frames(5)
	for node in cast.nodes:
		var state = node.save_state()
		for delta in [NAN, INF, -1.0]:
			node.step(delta)
		check_one_warning([node.get_class(), "step()", "not finite"])
		check_equal(node.save_state(), state, "the state")


func test_a_step_from_a_skeletons_signal_is_refused():
	var gunner = Gunner.new(self)
	var mech = Mech.new(self, {"at": Transform3D(Basis(), Vector3(20, 0, 0))})
	await frames(3)
	for node in [gunner.corrector, mech.stabilizer]:
		await gunner.skeleton.skeleton_updated
		node.step(TICK)
		check_one_warning([node.get_class(), "step()", "being updated"])
	check_at_most(Series.worst(await record(0.1, gunner.miss)), 0.01, "the miss afterwards")


## Steps `each` of `ticks` in every physics tick, and returns the poses.
func _in_ticks(cast, ticks, each):
	var poses = []
	for first in range(0, ticks.size(), each):
		await get_tree().physics_frame
		poses += ticks.slice(first, first + each).map(cast.step)
	return poses


func _in_frames(cast, ticks):
	var poses = []
	for tick in ticks:
		cast.give_input(tick)
		await frame()
		poses.append(cast.pose())
	return poses


func _first_difference(poses, expected):
	return range(expected.size()).find_custom(func(i): return poses[i] != expected[i])
