extends TestCase
## A character that no camera sees.

const SKIPPING := {"properties": {"skip_when_unseen": true, "steadiness": 0.0}}


func test_with_no_camera_nothing_turns_and_a_shot_is_still_true():
	Props.wall(self, 5)
	var cover = Props.box(self, Vector3(0, 0.75, -1.5), Vector3(4, 1.5, 0.1))
	var gunner = Gunner.new(self, SKIPPING)
	gunner.aim_at(gunner.ray)
	await frames(5)
	_check_skipped(gunner)
	await get_tree().physics_frame
	gunner.rotation.y = 0.3
	var point = Plane(Vector3.FORWARD, 5).intersects_ray(Gunner.EYES, -gunner.basis.z)
	var muzzle = gunner.corrector.get_muzzle_transform()
	check_at_most(Series.difference(-muzzle.basis.z, point - muzzle.origin), 0.01, "shot's miss")
	check_equal(gunner.corrector.get_muzzle_blocker().get("collider"), cover, "the blocker")


func test_it_rests_while_hidden_or_out_of_view_and_comes_back_settled():
	var camera = Props.camera(self)
	var gunner = Gunner.new(self, SKIPPING)
	for change in [[gunner, "visible", false, true], [camera, "rotation:y", PI, 0.0]]:
		change[0].set_indexed(change[1], change[2])
		await seconds(1.0)
		_check_skipped(gunner)
		gunner.target.jump_to(gunner.target.position + Vector3.UP)
		change[0].set_indexed(change[1], change[3])
		check_at_most(Series.worst(await record(0.2, gunner.miss)), 0.01, "miss on return")


func test_one_that_has_long_been_unseen_notices_each_change_in_the_next_frame():
	Props.camera(self)
	var gunner = Gunner.new(self, SKIPPING)
	var corrector = gunner.corrector
	gunner.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	for change in [
		[gunner, "position:z", 0.0, AimCorrector.STATUS_OK],
		[corrector, "skip_when_unseen", false, AimCorrector.STATUS_OK],
		[corrector, "enabled", false, AimCorrector.STATUS_OFF],
		[Boresight, "correction_enabled", false, AimCorrector.STATUS_OFF],
		[gunner.target, "name", "Another", AimCorrector.STATUS_INVALID],
	]:
		gunner.position.z = 40
		await seconds(0.7)
		_check_skipped(gunner)
		var before = change[0].get_indexed(change[1])
		change[0].set_indexed(change[1], change[2])
		await frame()
		check_equal(corrector.get_status(), change[3], "the status after a change of " + change[1])
		change[0].set_indexed(change[1], before)


func test_one_that_has_long_been_idle_obeys_a_loaded_state_and_a_step():
	Props.camera(self)
	var gunner = Gunner.new(self, SKIPPING)
	await frames(3)
	var aiming = gunner.corrector.save_state()
	gunner.corrector.enabled = false
	await seconds(2.0)
	gunner.corrector.load_state(aiming)
	await frame()
	check_at_least(gunner.turn(), 5.0, "the turn that is fading again")

	gunner.corrector.enabled = true
	gunner.hide()
	await frames(5)
	await get_tree().physics_frame
	gunner.corrector.step(1.0 / 60.0)
	check_at_least(gunner.turn(), 5.0, "the turn after a step")


func test_a_glance_away_does_not_stop_it():
	var camera = Props.camera(self)
	var gunner = Gunner.new(self, SKIPPING)
	await frames(2)
	camera.rotation.y = PI
	check_at_most(Series.worst(await record(0.3, gunner.miss)), 0.01, "miss")


func test_a_camera_in_another_viewport_counts_if_it_shares_the_world():
	var viewport = add(SubViewport.new())
	Props.camera(viewport)
	var gunner = Gunner.new(self, SKIPPING)
	await seconds(1.0)
	check_at_most(gunner.miss(), 0.01, "miss")
	viewport.own_world_3d = true
	await seconds(1.0)
	_check_skipped(gunner)


func test_debug_lines_show_the_barrel_and_go_away():
	var gunner = Gunner.new(self)
	gunner.target.jump_to(gunner.ahead(1000, -12))
	for switch in [gunner.corrector, Boresight]:
		switch.debug_draw = true
		await frames(2)
		var view = gunner.corrector.get_child(0, true)
		var box = view.global_transform * view.mesh.get_aabb().grow(1e-3)
		check(box.has_point(gunner.muzzle.place()), "the lines miss the muzzle")
		check(box.has_point(gunner.target.place()), "the lines miss the target")
		check_equal(view.get_child(0).text, "30.0° capped", "the label")
		switch.debug_draw = false
		await seconds(0.3)
		check_equal(gunner.corrector.get_child_count(true), 0, "the number of children")


func _check_skipped(gunner):
	check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_SKIPPED, "the status")
	check_at_most(gunner.turn(), 1e-4, "turn")
