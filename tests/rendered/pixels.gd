extends TestCase
## A late snap, judged by what the renderer draws: a red dot on the skin and a green one on a gun.

const SIZE := 128


func test_skin_and_gun_do_not_flick():
	for mover in ["tick", "deferred", "tween"]:
		for yaws in await _snap(RootOffsetModifier.new(), mover):
			check_at_most(Series.worst_step(yaws), 6.5, "step in pixels, " + mover)
			check_at_least(Series.least(Series.steps(yaws)), 0.0, "least step")
			check_near(yaws[-1], 40.0, 6.0, "the yaw reached")


func test_a_plain_offset_is_seen_to_flick():
	for yaws in await _snap(PlainOffset.new(), "tween"):
		check_at_least(Series.worst_step(yaws), 80.0, "step in pixels")


## Returns the yaws of the two dots in each frame, as seen from above.
func _snap(modifier, mover):
	var viewport = add(SubViewport.new())
	viewport.size = Vector2i(SIZE, SIZE)
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera = Props.camera(viewport, Vector3.UP * 10)
	camera.rotation.x = -PI / 2
	camera.set_orthogonal(5, 1, 20)
	var gunner = Gunner.new(viewport).with_offset({}, modifier)
	# The spine can take the whole turn, so that the legs have no need to hurry.
	gunner.corrector.max_yaw = deg_to_rad(120)
	_add_skinned_dot(gunner.skeleton, Vector3(0, 1, 2))
	var dot = _dot(Color.GREEN)
	dot.mesh = SphereMesh.new()
	dot.scale = Vector3.ONE * 0.4
	gunner.model.probe("Hips", Transform3D(Basis(), Vector3(0, 1, 1.5))).add_child(dot)
	var movers = add(Movers.new(gunner))
	await frames(4)

	var yaws = [[], []]
	for i in 12:
		await RenderingServer.frame_post_draw
		var picture = viewport.get_texture().get_image()
		for channel in 2:
			yaws[channel].append(_yaw_of_dot(picture, channel))
		if i == 0:
			movers.turn(mover, PI / 2)
	await frame()
	viewport.free()
	return yaws


func _dot(color):
	var dot = MeshInstance3D.new()
	dot.material_override = StandardMaterial3D.new()
	dot.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	dot.material_override.albedo_color = color
	return dot


func _add_skinned_dot(skeleton, place):
	var surface = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_bones([1, 0, 0, 0])
	surface.set_weights([1, 0, 0, 0])
	for corner in SphereMesh.new().get_faces():
		surface.add_vertex(place + corner * 0.4)
	var dot = _dot(Color.RED)
	dot.mesh = surface.commit()
	dot.skeleton = ^".."
	skeleton.add_child(dot)


func _yaw_of_dot(picture, channel):
	var sum = Vector2.ZERO
	for y in SIZE:
		for x in SIZE:
			var pixel = picture.get_pixel(x, y)
			if pixel[channel] > 0.8 and pixel[1 - channel] < 0.2:
				sum += Vector2(x, y) - Vector2.ONE * (SIZE - 1) / 2
	return rad_to_deg(atan2(-sum.x, -sum.y)) if sum else NAN
