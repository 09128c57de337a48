extends TestCase
## What the addon must leave alone, and a remote player's aim.

var _calls := []


func note_call(label):
	_calls.append([label, Engine.get_process_frames()])


func test_root_motion_and_method_calls_are_unchanged():
	var gunners = [Gunner.new(self).with_offset({"translation_mode": 0}), Gunner.new(self)]
	gunners[1].corrector.free()
	for gunner in gunners:
		var clip = Animation.new()
		var stride = clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(stride, "Skeleton:Root")
		clip.position_track_insert_key(stride, 0.0, Vector3.ZERO)
		clip.position_track_insert_key(stride, 1.0, Vector3(0, 0, 3))
		var calls = clip.add_track(Animation.TYPE_METHOD)
		clip.track_set_path(calls, get_path())
		clip.track_insert_key(calls, 0.31, {"method": "note_call", "args": [gunners.find(gunner)]})
		gunner.model.player.root_motion_track = "Skeleton:Root"
		gunner.model.play(clip, false)
		each_frame(
			func(_t): gunner.translate_object_local(-gunner.model.player.get_root_motion_position())
		)
		var tween = create_tween().set_loops(40)
		tween.tween_callback(gunner.rotate_y.bind(0.2)).set_delay(1 / 60.0)
	var same = await record(0.8, func(): return gunners[0].transform == gunners[1].transform)
	check(false not in same, "the bodies parted")
	check_at_least(gunners[0].position.length(), 0.3, "way gone")
	check_equal(_calls, [[0, _calls[0][1]], [1, _calls[0][1]]], "the calls and their frames")


func test_ten_ticks_replayed_in_one_frame_leave_no_trace():
	var gunners = [Gunner.new(self).with_offset(), Gunner.new(self).with_offset()]
	await frames(3)
	var play = func(t):
		for back in range(10, 0, -1):
			gunners[0].transform = Transform3D(Basis(Vector3.UP, back), Vector3.RIGHT * back)
			gunners[0].force_update_transform()
		for gunner in gunners:
			gunner.transform = Transform3D(Basis(Vector3.UP, t * 2), Vector3.RIGHT * t)
	each_tick(play)
	var same = await record(
		0.5, func(): return gunners[0].muzzle.drawn() == gunners[1].muzzle.drawn()
	)
	check(false not in same, "the poses parted")


func test_a_server_moves_bodies_as_without_the_addon_and_sends_nothing():
	if OS.has_feature("web"):
		return skip("a browser has no UDP")
	var stage = add(Node3D.new())
	var server = ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	server.create_server(0)
	get_tree().set_multiplayer(SceneMultiplayer.new(), stage.get_path())
	stage.multiplayer.multiplayer_peer = server
	var client = ENetMultiplayerPeer.new()
	client.create_client("127.0.0.1", server.host.get_local_port())
	each_frame(func(_t): client.poll())
	while stage.multiplayer.get_peers().is_empty():
		await frame()
		OS.delay_msec(1)

	Props.box(stage, Vector3.DOWN * 0.5, Vector3(50, 1, 50))
	var gunners = [Gunner.new(stage).with_offset(), Gunner.new(stage)]
	gunners[0].corrector.skip_when_unseen = true
	gunners[1].corrector.free()
	gunners[1].ray.free()
	for gunner in gunners:
		gunner.collision_layer = 0
		var run = func(t):
			gunner.rotation.y = floorf(t * 5)
			gunner.velocity = Vector3.DOWN - gunner.basis.z * 4
			gunner.move_and_slide()
		each_tick(run)
	var same = await record(1.0, func(): return gunners[0].transform == gunners[1].transform)
	check(false not in same, "the bodies parted")
	check_equal(gunners[0].corrector.get_status(), AimCorrector.STATUS_SKIPPED, "the status")

	# Packets keep their order, so whatever the addon had sent would come before this one.
	stage.multiplayer.send_bytes("end".to_ascii_buffer())
	while client.get_available_packet_count() == 0:
		await frame()
		OS.delay_msec(1)
	check_equal(client.get_packet().slice(1), "end".to_ascii_buffer(), "the first packet")
	get_tree().set_multiplayer(null, stage.get_path())


func test_a_stepped_aim_is_smoothed_the_short_way_at_any_frame_rate():
	for fps in [30, 240]:
		set_rates(fps)
		var ray = add(AimRay.new())
		ray.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		ray.smoothing_half_life = 0.1
		ray.rotation_degrees = Vector3(20, 170, 0)
		var start = await record(0.1, ray.get_aim_direction)
		check_near(start[0], -ray.basis.z, 1e-6, "the first direction")
		ray.rotation_degrees.y = -150
		var state = ray.save_state()
		var ways = await record(0.1, ray.get_aim_direction)
		var yaw = rad_to_deg(atan2(-ways[-1].x, -ways[-1].z))
		check_near(yaw, -170.0, 80.0 / fps, "the yaw after a half-life")
		check_near(ways[-1].y, start[0].y, 1e-5, "the pitch")
		ray.load_state(state)
		check_equal(await record(0.1, ray.get_aim_direction), ways, "the replay")
		ray.reset()
		check_near(ray.get_aim_direction(), -ray.basis.z, 1e-6, "the direction after reset()")


func test_the_players_own_camera_is_never_smoothed():
	var ray = add(AimRay.new())
	var camera = Props.camera(self)
	ray.smoothing_half_life = 0.5
	ray.camera_node = ray.get_path_to(camera)
	await record(0.1, ray.get_aim_direction)
	camera.rotation.y = 1
	check_near(ray.get_aim_direction(), -camera.basis.z, 1e-6, "the direction")
