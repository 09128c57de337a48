extends TestCase
## `Boresight.solve_launch()`, against real rigid bodies.

const MUZZLE := Vector3(3, 1.5, -2)
const GRAVITY := Vector3(0, -9.8, 0)
const SPEED := 25.0


func test_a_rigid_body_meets_its_target():
	check_at_most(await _worst_miss(false), 0.25, "metres of miss at 60 Hz")


func test_the_miss_comes_from_the_physics_step():
	var misses = []
	for ticks in [30, 120]:
		set_rates(30, ticks)
		misses.append(await _worst_miss(false))
		print("note metres of miss at %d Hz: %.3f" % [ticks, misses[-1]])
	check_near(misses[0] / misses[1], 4.0, 0.2, "the ratio of the misses")


func test_a_lob_meets_its_target():
	check_at_most(await _worst_miss(true), 0.25, "metres of miss at 60 Hz")


func test_half_a_tick_of_velocity_makes_up_for_the_step():
	for high_arc in [false, true]:
		check_at_most(await _worst_miss(high_arc, true), 0.05, "metres of miss at 60 Hz")


func test_awkward_targets_get_the_right_launch():
	var still = Vector3.ZERO
	for row in [
		[Vector3(0, 20.1, 0), still, GRAVITY, false, Vector3.UP, 1.0],
		[Vector3(0, 20.1, 0), still, GRAVITY, true, Vector3.UP, 20.1 / 4.9],
		[Vector3(0, -29.9, 0), still, GRAVITY, false, Vector3.DOWN, 1.0],
		[Vector3(50, 0, 0), still, Vector3.ZERO, true, Vector3.RIGHT, 2.0],
		[Vector3(65, 0, 0), Vector3(-40, 0, 0), Vector3.ZERO, false, Vector3.RIGHT, 1.0],
	]:
		var launch = Boresight.solve_launch(MUZZLE, MUZZLE + row[0], row[1], SPEED, row[2], row[3])
		check_near(launch.direction, row[4], 1e-5, "the direction to %s" % row[0])
		check_near(launch.time, row[5], 1e-4, "the time to %s" % row[0])


func test_what_cannot_be_hit_gets_no_launch():
	var sound = [MUZZLE, MUZZLE + Vector3(20, 0, 0), Vector3.ZERO, SPEED, GRAVITY, false, 0.0]
	check_equal(Boresight.callv("solve_launch", sound).keys(), ["direction", "time"], "the keys")
	for change in [
		[0, Vector3.INF],
		[1, MUZZLE],
		[1, MUZZLE + Vector3(64, 0, 0)],
		[1, MUZZLE + Vector3(0, 32, 0)],
		[2, Vector3(30, 0, 0)],
		[2, Vector3(NAN, 0, 0)],
		[3, 0.0],
		[3, -25.0],
		[3, INF],
		[3, NAN],
		[4, Vector3(0, NAN, 0)],
		[6, -0.1],
		[6, 2.0],
	]:
		var arguments = sound.duplicate()
		arguments[change[0]] = change[1]
		check_equal(Boresight.callv("solve_launch", arguments), {}, "the launch with %s" % [change])


## The nearest that the worst of a volley comes to its target. The volley has the project's damping
## and none, at still and moving targets from 5 to 40 m away.
func _worst_miss(high_arc, makes_up = false):
	await get_tree().physics_frame
	var tick = get_physics_process_delta_time()
	var shots = []
	var longest = 0.0
	for damping in [ProjectSettings.get_setting("physics/3d/default_linear_damp"), 0.0]:
		for distance in [5, 10, 20, 40]:
			for velocity in [Vector3.ZERO, Vector3(5, 0, 0), Vector3(-2, 0, 3)]:
				var target = MUZZLE + Vector3(0, 0, -distance)
				var launch = Boresight.solve_launch(
					MUZZLE, target, velocity, SPEED, GRAVITY, high_arc, damping
				)
				var body = _fire(launch.direction * SPEED, damping)
				if makes_up:
					body.linear_velocity -= (GRAVITY - damping * body.linear_velocity) * tick / 2
				shots.append({"body": body, "target": target, "velocity": velocity, "miss": INF})
				shots[-1].gap = MUZZLE - target
				longest = Series.worst([longest, launch.time])
	for step in range(1, ceili(longest / tick) + 5):
		await get_tree().physics_frame
		for shot in shots:
			var gap = shot.body.position - shot.target - shot.velocity * step * tick
			var nearest = Geometry3D.get_closest_point_to_segment(Vector3.ZERO, shot.gap, gap)
			shot.miss = Series.least([shot.miss, nearest.length()])
			shot.gap = gap
	for shot in shots:
		shot.body.queue_free()
	return Series.worst(shots.map(func(shot): return shot.miss))


func _fire(velocity, damping):
	var body = RigidBody3D.new()
	body.collision_layer = 0
	body.collision_mask = 0
	body.can_sleep = false
	if damping == 0:
		body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.linear_velocity = velocity
	return Props.solid(self, MUZZLE, SphereShape3D.new(), body)
