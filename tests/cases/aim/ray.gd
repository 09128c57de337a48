extends TestCase
## Where an `AimRay` lands, and what blocks the muzzle.


func test_nothing_behind_the_eyes_and_no_own_hit_box_is_aimed_at():
	var wall = Props.wall(self, 10)
	var gunner = _gunner_with_camera(Vector3(0, 1.6, 4))
	gunner.ray.collide_with_areas = true
	Props.box(self, Vector3(0, 1.6, 2), Vector3(0.3, 4, 0.3))
	await frames(3)
	Props.box(gunner, Vector3(0, 1.6, -0.7), Vector3.ONE * 0.3, Area3D.new())
	var shield = Props.box(gunner.model, Vector3(0, 1.6, 2), Vector3.ONE * 0.3)
	await frames(3)
	check_equal(gunner.ray.get_collider(), wall, "the collider")
	check_near(gunner.ray.get_aim_origin(), Gunner.EYES, 1e-4, "the origin")
	check_near(gunner.ray.get_collision_normal(), Vector3.BACK, 1e-4, "the normal")
	check_at_most(gunner.muzzle.miss(Vector3(0, 1.6, -10)), 0.01, "miss")
	shield.reparent(self)
	await frames(3)
	check_equal(gunner.ray.get_collider(), shield, "the collider once the shield is dropped")


func test_a_ray_outside_the_body_still_passes_through_it():
	var wall = Props.wall(self, 10)
	var gunner = Gunner.new(self)
	var ray = add(AimRay.new())
	ray.position = Vector3(0, 1.5, 3)
	ray.reset_physics_interpolation()
	gunner.aim_at(ray)
	await frames(3)
	check_equal(ray.get_collider(), wall, "the collider")


func test_the_sky_is_aimed_at_from_max_range():
	var gunner = _gunner_with_camera(Vector3(0.5, 1.7, 3))
	gunner.ray.max_range = 40
	await frames(3)
	check(not gunner.ray.is_colliding(), "it collides")
	check_equal(gunner.ray.get_collider(), null, "the collider")
	check_near(gunner.ray.get_aim_point(), Vector3(0.5, 1.7, -40), 1e-3, "the point")
	check_at_most(gunner.muzzle.miss(Vector3(0.5, 1.7, -40)), 0.01, "miss")


func test_the_ray_goes_through_the_middle_of_the_picture():
	Props.wall(self, 10)
	var gunner = _gunner_with_camera(Vector3(0.5, 1.7, 3))
	var camera = get_viewport().get_camera_3d()
	camera.rotation = Vector3(0.1, 0.1, 0.3)
	camera.h_offset = 0.4
	camera.v_offset = -0.2
	camera.frustum_offset = Vector2(0.005, 0.01)
	for projection in 3:
		camera.projection = projection
		await frames(3)
		var on_screen = camera.unproject_position(gunner.ray.get_aim_point())
		check_near(on_screen, get_viewport().get_visible_rect().get_center(), 0.05, "the pixel")


func test_the_source_chooses_between_camera_and_eyes():
	var gunner = _gunner_with_camera(Vector3(1, 1.6, 3))
	var camera = get_viewport().get_camera_3d()
	var other = Props.camera(self)
	for case in [
		[AimRay.SOURCE_AUTO, camera, 1.0],
		[AimRay.SOURCE_AUTO, other, 0.0],
		[AimRay.SOURCE_CAMERA, other, 1.0],
		[AimRay.SOURCE_EYES, camera, 0.0],
	]:
		gunner.ray.source = case[0]
		case[1].make_current()
		await frame()
		check_near(gunner.ray.get_aim_origin().x, case[2], 1e-5, "the origin for %s" % [case])
		check_near(gunner.ray.get_aim_direction(), Vector3.FORWARD, 1e-5, "the direction")


func test_masks_areas_and_exceptions():
	var ray = add(AimRay.new())
	var area = Props.box(self, Vector3(0, 0, -2), Vector3.ONE, Area3D.new())
	var glass = Props.box(self, Vector3(0, 0, -4), Vector3.ONE)
	var crate = Props.box(self, Vector3(0, 0, -6), Vector3.ONE)
	var wall = Props.wall(self, 10)
	glass.collision_layer = 2
	for step in [
		[func(): pass, crate],
		[func(): ray.add_exception(crate), wall],
		[func(): ray.remove_exception(crate), crate],
		[func(): ray.collision_mask = -1, glass],
		[func(): ray.collide_with_areas = true, area],
	]:
		step[0].call()
		await frames(2)
		check_equal(ray.get_collider(), step[1], "the collider")
	area.free()
	check_equal(ray.get_collider(), null, "a freed collider")


func test_one_trace_serves_all_readers_until_the_view_moves():
	var ray = add(AimRay.new())
	var crate = Props.box(self, Vector3(0, 0, -4), Vector3.ONE)
	var wall = Props.wall(self, 10)
	await frames(2)
	await get_tree().physics_frame
	check_equal(ray.get_collider(), crate, "the collider")
	remove_child(crate)
	_let_physics_thread_catch_up()
	check_equal(ray.get_collider(), crate, "the shared answer")
	ray.force_update()
	check_equal(ray.get_collider(), wall, "the collider after force_update()")
	ray.rotation.y = PI
	check(not ray.is_colliding(), "a turn did not trace again")
	crate.free()


func test_the_point_is_on_this_frames_line_of_sight():
	Props.wall(self, 10)
	var gunner = _gunner_with_camera(Gunner.EYES)
	await frames(3)
	get_viewport().get_camera_3d().rotation.y = 0.2
	var distance = 10.0 if is_threaded() else 10.0 / cos(0.2)
	var expected = Gunner.EYES + Vector3.FORWARD.rotated(Vector3.UP, 0.2) * distance
	check_near(gunner.ray.get_aim_point(), expected, 1e-3, "the point")


func test_low_cover_blocks_the_muzzle_and_not_the_camera():
	var wall = Props.wall(self, 20)
	var gunner = _gunner_with_camera(Vector3(0.4, 1.8, 2))
	await frames(3)
	check_equal(gunner.corrector.get_muzzle_blocker(), {}, "the blocker in the open")
	for distance in [2.0, 0.45]:
		var cover = Props.box(self, Vector3(0, 0.8, -distance), Vector3(4, 1.6, 0.1))
		await frames(3)
		var blocker = gunner.corrector.get_muzzle_blocker()
		check_equal(gunner.ray.get_collider(), wall, "what the camera sees")
		check_equal(blocker.get("collider"), cover, "the blocker at %s m" % distance)
		check_near(blocker.get("position", Vector3.ZERO).z, 0.05 - distance, 1e-3, "its place")
		cover.free()
		check_equal(gunner.corrector.get_muzzle_blocker(), {}, "a freed blocker")


func test_a_targets_own_body_is_no_blocker():
	var gunner = Gunner.new(self)
	var enemy = Props.box(self, gunner.ahead(8), Vector3.ONE * 2)
	gunner.aim_at(Probe.under(enemy))
	await frames(3)
	check_equal(gunner.corrector.get_muzzle_blocker(), {}, "the blocker")
	var crate = Props.box(self, gunner.ahead(4), Vector3.ONE)
	await frames(3)
	check_equal(gunner.corrector.get_muzzle_blocker().get("collider"), crate, "the blocker")


func _gunner_with_camera(place):
	var gunner = Gunner.new(self)
	gunner.ray.camera_node = gunner.ray.get_path_to(Props.camera(gunner, place))
	gunner.aim_at(gunner.ray)
	return gunner


## A call that returns something waits for the physics thread's queue.
func _let_physics_thread_catch_up():
	PhysicsServer3D.space_is_active(get_world_3d().space)
