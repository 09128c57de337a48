extends TestCase
## The level of detail, and the monitors that show it.

const FAR := {"properties": {"lod_distance": 20.0, "interp_speed": 0.0}}


func test_far_characters_trace_less_often_and_not_all_at_once():
	var camera = Props.camera(self, Vector3(0, 2, 50))
	Props.wall(self, 10)
	for i in 24:
		var gunner = Gunner.new(
			self, FAR.merged({"at": Transform3D(Basis(), Vector3(i - 12, 0, 0))})
		)
		gunner.aim_at(gunner.ray)
	await record(0.2, _monitor.bind("Traces"))
	var traces = await record(1.0, _monitor.bind("Traces"))
	check_near(float(traces.reduce(func(a, b): return a + b)), 24 * 5.0, 6.0, "traces in a second")
	check_at_most(Series.worst(traces), 4, "traces in one frame")
	check_equal(_monitor("Nodes solved"), 24.0, "the nodes solved")

	camera.position.z = 5
	await frames(4)
	check_at_least(_monitor("Traces"), 24, "traces in a frame, with the camera near")


func test_a_far_barrel_follows_the_sight_and_learns_a_new_depth_late():
	Props.camera(self, Vector3(0, 2, 50))
	var wall = Props.wall(self, 10)
	var gunner = Gunner.new(self, FAR)
	gunner.aim_at(gunner.ray)
	gunner.ray.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	await seconds(0.3)
	each_frame(func(since): gunner.ray.rotation.y = 0.1 * sin(since * 6))
	var miss = func(distance): return gunner.muzzle.miss(Props.point_on_wall(gunner.eyes, distance))
	check_at_most(Series.worst(await record(1.0, miss.bind(10))), 0.05, "miss while sweeping")

	# The real barrel shows when each trace was made.
	stop_movers()
	var waits = []
	for distance in [3, 10, 3, 10]:
		wall.position.z = -distance - 0.5
		waits.append(
			(await record(0.35, miss.bind(distance))).find_custom(func(m): return m < 0.01)
		)
	check_at_least(Series.least(waits), 0, "the shortest wait for the new depth, in frames")
	check_at_least(Series.worst(waits), 6, "the longest wait")
	check_at_most(Series.worst(waits), 14, "the longest wait")


func test_a_script_gets_a_fresh_trace_from_a_far_character():
	Props.camera(self, Vector3(0, 2, 50))
	var wall = Props.wall(self, 10)
	var gunner = Gunner.new(self, FAR)
	gunner.corrector.lod_interval = 100.0
	gunner.aim_at(gunner.ray)
	await seconds(0.2)
	wall.position.z = -3.5
	await seconds(0.1)
	await get_tree().physics_frame
	check_near(gunner.ray.get_aim_point(), Vector3(0, 1.6, -3), 1e-3, "the aim point")


func test_the_monitors_count_what_is_solved_and_what_is_skipped():
	Props.camera(self)
	Gunner.new(self).with_offset()
	Mech.new(self)
	Gunner.new(self, {"properties": {"skip_when_unseen": true}}).hide()
	Gunner.new(self, {"properties": {"enabled": false}})
	await record(0.1, _monitor.bind("Nodes solved"))
	check_equal([_monitor("Nodes solved"), _monitor("Nodes skipped")], [3.0, 2.0], "the counts")
	check(_monitor("Time (ms)") > 0.0, "no time was counted")
	get_tree().paused = true
	for i in 3:
		await get_tree().process_frame
	check_equal([_monitor("Nodes solved"), _monitor("Traces")], [0.0, 0.0], "the counts in a pause")


func test_a_steady_frame_allocates_nothing():
	Props.camera(self)
	Props.wall(self, 20)
	var gunner = Gunner.new(self, {"properties": {"skip_when_unseen": true}}).with_offset()
	gunner.corrector.projectile_speed = 30.0
	var mech = Mech.new(self, {"at": Transform3D(Basis(), Vector3(9, 0, 0))})
	each_tick(func(since): gunner.rotation.y = sin(since * 5))
	each_tick(mech.walk)
	await seconds(0.5)
	var before = _monitor("Allocations")
	var reading = _monitor("Allocations") - before
	await seconds(1.0)
	check_equal(_monitor("Allocations") - before - 2 * reading, 0.0, "allocations in a second")
	Gunner.new(self)
	await frames(2)
	check(_monitor("Allocations") - before > 3 * reading, "a new character was not counted")


func test_many_passes_in_one_frame_hold_no_more_memory_than_one():
	var gunners = [Gunner.new(self), Gunner.new(self)]
	await frames(5)
	var before = _monitor("Memory (KiB)")
	for index in 1000:
		gunners[index % 2].skeleton.advance(0.0)
		gunners[index % 2].skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	check_at_most(_monitor("Memory (KiB)") - before, 1.0, "growth in KiB")


func _monitor(what):
	return Performance.get_custom_monitor("Boresight/" + what)
