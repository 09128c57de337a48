extends TestCase
## Guns and targets come and go with no script, no snap and no warning.


func test_each_gun_is_aimed_soon_and_smoothly_however_it_comes():
	for options in Marksman.rigs():
		for way in ["free", "queue_free", "hide"]:
			for wait in [0, 3, 60]:
				var marksman = Marksman.new(self, options)
				var rest = marksman.posed("Chest").basis.get_rotation_quaternion()
				marksman.aim(20, 45)
				await frames(3)
				var chest = marksman.rotation_of.bind("Chest")
				var chests = [chest.call()]
				if way == "free":
					marksman.gun.free()
				else:
					marksman.gun.call(way)
				chests += await record(wait / 60.0, chest)
				marksman.arm(marksman.new_gun(-12.0, "bullet_point"))
				chests += await record(0.5, chest)
				var what = "%s, %s, %d frames" % [marksman.title, way, wait]
				# With frames between the guns, the body is on its way to rest and back.
				var change = Series.difference(rest if wait else chests[0], chests[-1])
				check_at_most(Series.worst_step(chests), change / 5, "step, " + what)
				check_at_most(marksman.miss(), 0.5, "miss, " + what)
				marksman.dismiss()


func test_the_game_hears_of_each_gun():
	var marksman = Marksman.new(self)
	var heard = []
	marksman.corrector.weapon_changed.connect(heard.append)
	var first = marksman.muzzle
	await frames(2)
	marksman.gun.hide()
	await frames(2)
	check_equal(marksman.corrector.get_muzzle_node(), null, "the muzzle of no gun")
	check_equal(marksman.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")
	check_equal(marksman.corrector.get_setup_problems().size(), 0, "the number of problems")
	marksman.arm(marksman.new_gun())
	check_equal(marksman.corrector.get_muzzle_node(), marksman.muzzle, "the new muzzle, at once")
	await frames(2)
	check_equal(heard, [first, null, marksman.muzzle], "the muzzles that were announced")


func test_the_muzzle_in_use_is_a_node_or_null_whatever_names_it():
	var gunner = Gunner.new(self)
	var corrector = gunner.corrector
	var path = corrector.muzzle_node
	check_equal(corrector.get_muzzle_node(), corrector.get_node(path), "the muzzle")
	check_equal(corrector.get("muzzle_node"), path, "the property")
	corrector.muzzle_node = NodePath()
	check_equal(corrector.get_muzzle_node(), null, "the muzzle, with none named")
	corrector.muzzle_node = path


func test_a_muzzle_is_found_by_its_group_or_any_usual_name():
	for marker in ["MUZZLE", "ShootFrom", "gun_end", "Fire-Point 2", "SK_BarrelEnd", "Tip"]:
		var marksman = Marksman.new(self)
		marksman.gun.free()
		var gun = marksman.new_gun(8.0, marker)
		add(Marker3D.new(), gun).name = "MuzzleFlash"
		if marker == "Tip":
			gun.get_child(0).add_to_group("muzzle")
		marksman.arm(gun)
		await frames(2)
		check_at_most(marksman.miss(), 0.05, "miss with " + marker)
		marksman.dismiss()


func test_a_marker_whose_barrel_is_along_another_axis_is_aimed_by_that():
	var marksman = Marksman.new(self)
	marksman.muzzle.name = "Witness"
	var marker = add(Marker3D.new(), marksman.muzzle)
	marker.name = "BulletPoint"
	marker.rotation.x = -PI / 2
	await frames(2)
	check_at_most(marksman.miss(), 0.05, "miss")


func test_a_gun_that_is_picked_up_and_slides_into_the_hand_keeps_its_axis():
	var marksman = Marksman.new(self)
	var held = marksman.gun.position
	marksman.gun.position += marksman.gun.basis.x * 3
	await frames(5)
	create_tween().tween_property(marksman.gun, "position", held, 0.3)
	await seconds(2.0)
	check_at_most(marksman.miss(), 0.05, "miss")


func test_a_gun_with_no_marker_is_measured_from_its_mesh():
	for options in Marksman.rigs():
		var marksman = Marksman.new(self, options)
		marksman.muzzle.name = "Witness"
		var tube = add(MeshInstance3D.new(), marksman.gun)
		tube.mesh = BoxMesh.new()
		tube.mesh.size = Vector3(0.04, 0.04, 0.5)
		tube.position = Vector3(0, 0.06, -0.2)
		marksman.aim(15, 30, 4)
		await frames(2)
		check_at_most(marksman.miss(), 0.05, "miss, " + marksman.title)
		var found = marksman.corrector.get_muzzle_node()
		check_near(found.position, marksman.muzzle.position, 1e-3, "the measured muzzle")
		marksman.dismiss()


func test_a_gun_whose_mesh_is_swapped_or_changed_is_measured_again():
	var marksman = Marksman.new(self)
	marksman.muzzle.name = "Witness"
	var tube = add(MeshInstance3D.new(), marksman.gun)
	tube.position.y = 0.06
	var short = BoxMesh.new()
	short.size = Vector3(0.04, 0.04, 0.4)
	var long = short.duplicate()
	long.size.z = 1.6
	var deeds = {
		0.8: tube.set_mesh.bind(long),
		0.2: tube.set_mesh.bind(short),
		0.5: short.set_size.bind(Vector3(0.04, 0.04, 1.0)),
	}
	await frames(3)
	check_one_warning(["no mesh"])
	for length in deeds:
		deeds[length].call()
		await frames(3)
		var tip = marksman.corrector.get_muzzle_transform().origin
		check_near(tip, tube.global_transform * Vector3(0, 0, -length), 1e-3, "the muzzle")


func test_a_gun_with_too_many_triangles_to_measure_asks_for_a_marker():
	var marksman = Marksman.new(self)
	marksman.muzzle.name = "Witness"
	var arrays = BoxMesh.new().get_mesh_arrays()
	arrays[Mesh.ARRAY_INDEX].resize(3 * 500_001)
	var tube = add(MeshInstance3D.new(), marksman.gun)
	tube.mesh = ArrayMesh.new()
	tube.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	await check_explained(marksman.corrector, ["500,000 triangles", "Marker3D"])


func test_a_target_or_a_gun_that_goes_fades_as_switching_off_does():
	var deeds = {
		"switched off": func(it): it.corrector.enabled = false,
		"target freed": func(it): it.target.free(),
		"target cleared": func(it): it.corrector.aim_node = ^"",
		"gun freed": func(it): it.gun.free(),
		"gun cleared": func(it): it.corrector.muzzle_node = ^"",
	}
	for pose in [AimCorrector.POSE_AUTO]:
		var fades = []
		for deed in deeds:
			var marksman = Marksman.new(
				self, {"properties": {"weapon_node": ^"", "aim_pose": pose}}
			)
			marksman.corrector.muzzle_node = marksman.corrector.get_path_to(marksman.muzzle)
			marksman.aim(10, 45)
			await frames(3)
			deeds[deed].call(marksman)
			fades.append(await record(1.2, marksman.rotation_of.bind("LeftHand")))
			check_at_most(Series.worst_gap(fades[0], fades[-1]), 0.01, "the gap, " + deed)
		check_at_least(Series.difference(fades[0][0], fades[0][-1]), 30.0, "what faded")


func test_a_whole_pose_allocates_nothing():
	var marksman = Marksman.new(self, {"properties": {"avoid_walls": true}})
	marksman.add_grip()
	marksman.use_ray()
	Props.wall(self, 0.6)
	await seconds(0.3)
	var count = Performance.get_custom_monitor.bind("Boresight/Allocations")
	var before = count.call()
	var reading = count.call() - before
	await seconds(0.5)
	check_equal(count.call() - before - 2 * reading, 0.0, "allocations")
