extends TestCase
## The node of the manual's "Adding a node". Only `cargo xtask test example` has a library with it.


func test_it_measures_the_way_to_the_first_body():
	Props.wall(self, 12)
	Props.wall(self, 20)
	var finder = _add_finder()
	await seconds(2.0)
	check_near(finder.get_distance(), 12.0, 0.01, "the distance")
	check_equal(finder.get_setup_problems(), PackedStringArray(), "the list of problems")


func test_it_looks_along_its_own_minus_z():
	Props.wall(self, 12)
	var finder = _add_finder()
	finder.position.z = -2
	finder.rotation_degrees.y = 60
	await seconds(2.0)
	check_near(finder.get_distance(), 20.0, 0.01, "the distance")


func test_with_nothing_in_range_it_gives_its_range():
	Props.wall(self, 120)
	var finder = _add_finder()
	await seconds(2.0)
	check_near(finder.get_distance(), 100.0, 0.01, "the distance")
	finder.max_range = 30.0
	await seconds(2.0)
	check_near(finder.get_distance(), 30.0, 0.01, "the distance with a shorter range")


func test_it_closes_half_the_gap_in_each_half_life_at_any_frame_rate():
	for fps in [30, 60, 144]:
		set_rates(fps)
		var near = Props.wall(self, 10)
		var far = Props.wall(self, 30)
		var finder = _add_finder()
		check_near(finder.half_life, 0.1, 1e-6, "the default half-life")
		await seconds(2.0)
		finder.half_life = 1.0
		near.free()
		await seconds(1.0)
		check_near(finder.get_distance(), 20.0, 0.5, "the distance at %d fps" % fps)
		finder.free()
		far.free()


func test_after_a_reset_it_snaps():
	var finder = await _add_finder_in_mid_ease()
	finder.reset()
	await frames(3)
	check_near(finder.get_distance(), 30.0, 0.01, "the distance")


func test_a_loaded_state_brings_the_distance_back():
	var finder = await _add_finder_in_mid_ease()
	var distance = finder.get_distance()
	var state = finder.save_state()
	await seconds(1.0)
	check_at_least(finder.get_distance() - distance, 1.0, "the change since the save")
	check(finder.load_state(state), "the state was refused")
	check_near(finder.get_distance(), distance, 1e-4, "the distance")


func test_a_damaged_state_is_refused():
	var finder = await _add_finder_in_mid_ease()
	var distance = finder.get_distance()
	check(not finder.load_state(finder.save_state().slice(0, -1)), "the state was taken")
	check_near(finder.get_distance(), distance, 1e-4, "the distance")
	await frames(2)
	check_one_warning(["load_state"])


func test_a_negative_range_gets_one_warning_and_can_be_mended():
	Props.wall(self, 12)
	var finder = _add_finder()
	finder.max_range = -1.0
	await frames(30)
	var warning = check_one_warning(["max_range"])
	check_equal(Array(finder.get_setup_problems()), [warning], "the list of problems")
	finder.max_range = 50.0
	await seconds(2.0)
	check_equal(finder.get_setup_problems(), PackedStringArray(), "the problems left")
	check_near(finder.get_distance(), 12.0, 0.01, "the distance")


func test_debug_lines_reach_the_wall_and_go_away():
	Props.wall(self, 12)
	var finder = _add_finder()
	await seconds(2.0)
	for switch in [finder, Boresight]:
		switch.debug_draw = true
		await frames(3)
		var view = finder.get_node("BoresightDebugView")
		check_equal(finder.get_child_count(), 0, "the number of children that a game sees")
		var box = view.global_transform * view.mesh.get_aabb().grow(0.01)
		check(box.has_point(Vector3(0, 0, -12)), "the lines miss the wall")
		switch.debug_draw = false
		await seconds(0.3)
		check_equal(finder.get_child_count(true), 0, "the number of children")


## By name, so that this script also parses where the class is missing.
func _add_finder():
	return add(ClassDB.instantiate("RangeFinder"))


## One that is on its way from 10 m to 30 m.
func _add_finder_in_mid_ease():
	var near = Props.wall(self, 10)
	Props.wall(self, 30)
	var finder = _add_finder()
	await seconds(2.0)
	finder.half_life = 1.0
	near.free()
	await seconds(0.5)
	return finder
