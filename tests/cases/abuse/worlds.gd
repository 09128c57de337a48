extends TestCase
## A viewport is given another world, as in split screen, after its scene has entered the tree.

const SWAPS := [["world_3d", 0], ["world_3d", 5], ["own_world_3d", 0], ["own_world_3d", 5]]


func test_the_ray_hits_the_new_worlds_wall():
	for swap in SWAPS:
		var views = _split_screen(swap)
		Props.wall(views.level, 10)
		var ray = add(AimRay.new(), views.player)
		each_frame(func(_seconds): ray.get_aim_point())
		await _swap(views, swap)
		check_near(ray.get_aim_point(), Vector3(0, 0, -10), 1e-3, "the aim point, %s" % [swap])
		_clear(views)


func test_the_gun_is_true_before_the_new_worlds_camera():
	for swap in SWAPS:
		var views = _split_screen(swap)
		Props.wall(views.level, 10)
		Props.camera(views.player, Gunner.EYES + Vector3(0, 0, 3))
		var gunner = Gunner.new(views.player, {"properties": {"skip_when_unseen": true}})
		gunner.aim_at(gunner.ray)
		await _swap(views, swap)
		check_equal(gunner.corrector.get_status(), AimCorrector.STATUS_OK, "status, %s" % [swap])
		check_at_most(gunner.muzzle.miss(Vector3(0, 1.6, -10)), 0.05, "miss, %s" % [swap])
		_clear(views)


func test_cover_in_the_new_world_blocks_the_muzzle():
	for swap in SWAPS:
		var views = _split_screen(swap)
		var cover = Props.wall(views.level, 5)
		var gunner = Gunner.new(views.player)
		var blocker = [null]
		each_tick(
			func(_seconds): blocker[0] = gunner.corrector.get_muzzle_blocker().get("collider")
		)
		await _swap(views, swap)
		check_equal(blocker[0], cover, "the blocker, %s" % [swap])
		_clear(views)


func test_a_walkers_guns_converge_on_the_new_worlds_wall():
	for swap in SWAPS:
		var views = _split_screen(swap)
		Props.wall(views.level, 40)
		var mech = Mech.new(views.player)
		await _swap(views, swap, 3.0)
		check_at_most(mech.miss(Mech.EYE + Vector3(0, 0, -40)), 0.05, "miss, %s" % [swap])
		_clear(views)


func test_an_attack_goes_for_what_is_in_sight_in_the_new_world():
	for swap in SWAPS:
		var views = _split_screen(swap)
		var fighter = Fighter.new(views.player)
		var in_sight = Fighter.dummy(views.level, 5, 40)
		Fighter.dummy(views.level, 2.5)
		Props.box(views.level, Vector3(0, 1, -1.5), Vector3(1, 4, 0.2))
		each_tick(func(_seconds): fighter.targets())
		await _swap(views, swap)
		await fighter.next_tick()
		check_equal(fighter.attack(), in_sight, "the target, %s" % [swap])
		await frame()
		_clear(views)


func test_the_stick_helps_with_what_is_in_sight_in_the_new_world():
	for swap in SWAPS:
		var views = _split_screen(swap)
		var player = PadPlayer.new(views.player)
		var ball = PadPlayer.ball(views.level, 10)
		await _swap(views, swap)
		check_equal(player.assist.get_target(), ball, "the target, %s" % [swap])
		Props.wall(views.level, 5)
		await seconds(0.5)
		check_equal(player.assist.get_target(), null, "the target behind a wall, %s" % [swap])
		_clear(views)


## The player's viewport, which begins in the test's own world, and the one that has the level.
func _split_screen(swap):
	var player = add(SubViewport.new())
	if swap[0] == "own_world_3d":
		return {"player": player, "level": player}
	var level = SubViewport.new()
	level.own_world_3d = true
	return {"player": player, "level": add(level)}


func _swap(views, swap, settling = 1.0):
	# It enters whole, as an instanced scene does.
	remove_child(views.player)
	add_child(views.player)
	await frames(swap[1])
	views.player.set(swap[0], true if swap[0] == "own_world_3d" else views.level.find_world_3d())
	await seconds(settling)


func _clear(views):
	stop_movers()
	for view in views.values():
		if is_instance_valid(view):
			view.free()
