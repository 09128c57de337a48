extends TestCase
## Where a corrector, a turret and a walker aim, when `aim_node` is a body or an actor.

const FEET := Vector3(0, 0, -40)
const TICK := 1.0 / 60

## The node that aims and its real muzzle, by name.
var _guns := {}


func test_a_body_is_shot_in_the_middle_or_at_its_lock_point():
	var foe = _person()
	_aim_all_at(foe)
	await seconds(1)
	_check_heights(0.98, 1.02, "the middle")
	Foe.lock_point(foe, Vector3.UP * 1.5)
	await seconds(1)
	_check_heights(1.48, 1.52, "the lock point")


func test_an_actor_with_no_body_is_shot_among_its_hurtboxes():
	_aim_all_at(Foe.boned(self, FEET, Node3D.new()))
	await seconds(1)
	_check_heights(0.8, 1.2, "the hurtboxes")


func test_a_death_that_switches_the_shape_off_moves_no_gun():
	var foe = _person()
	_aim_all_at(foe)
	await seconds(1)
	foe.get_child(0).disabled = true
	await seconds(0.5)
	_check_heights(0.98, 1.02, "where the middle was")
	foe.free()
	await frames(3)


func test_a_body_behind_cover_is_shot_where_it_shows():
	_aim_all_at(_person())
	await seconds(1)
	var cover = _cover()
	var heights = await record(1.5, _heights)
	_check_heights(1.3, 2.0, "over the cover")
	cover.free()
	heights += await record(1.5, _heights)
	_check_heights(0.98, 1.02, "with the cover gone")
	for gun in _guns:
		check_at_most(
			Series.worst_step(heights.map(func(it): return it[gun])), 0.1, gun + "'s step"
		)


func test_cover_that_comes_and_goes_does_not_shake_the_gun():
	_aim_all_at(_person())
	var cover = _cover()
	await seconds(1.5)
	each_tick(func(time): cover.collision_layer = int(fmod(time, 0.5) < 0.25))
	for i in 20:
		await seconds(0.1)
		_check_heights(1.3, 2.0, "over the cover")


func test_every_gun_leads_a_running_body_alike():
	var foe = _person()
	_aim_all_at(foe)
	_guns.corrector[0].projectile_speed = 50
	_guns.turret[0].projectile_speed = 50
	_guns.walker[0].arms[0].projectile_speed = 50
	each_tick(func(time): foe.position.x = 4 * time - 4)
	await seconds(2)
	for gun in _guns:
		var muzzle = _guns[gun][1]
		var hit = Plane(Vector3.BACK, FEET.z).intersects_ray(muzzle.place(), muzzle.forward())
		var time = (muzzle.place().z - FEET.z) / (-muzzle.forward().z * 50)
		var ahead = hit.x - foe.get_global_transform_interpolated().origin.x
		check_near(ahead, 4 * time, 0.1, gun + "'s lead")


func test_a_change_of_part_replays_exactly():
	_aim_all_at(_person())
	await seconds(0.5)
	_cover()
	await frames(2)
	await get_tree().physics_frame
	for gun in _guns:
		var node = _guns[gun][0]
		var start = node.save_state()
		var ends = []
		for run in 2:
			node.load_state(start)
			for tick in 20:
				node.step(TICK)
			ends.append(node.save_state())
		check_equal(ends[1], ends[0], gun + "'s state")
	await frame()
	_check_heights(1.2, 2.0, "over the cover")


func _person():
	var foe = Props.solid(self, FEET, CapsuleShape3D.new(), CharacterBody3D.new())
	foe.get_child(0).position.y = 1
	foe.collision_layer = Foe.BODIES
	return foe


func _cover():
	return Props.box(self, FEET + Vector3(0, 0.65, 0.7), Vector3(6, 1.3, 0.1))


func _aim_all_at(foe):
	var gunner = Gunner.new(self)
	var tank = Tank.new(self, {"at": Transform3D(Basis(), Vector3(4, 0, 0))})
	var mech = Mech.new(self, {"at": Transform3D(Basis(), Vector3(-4, -3, 0))})
	_guns = {
		"corrector": [gunner.corrector, gunner.muzzle],
		"turret": [tank.drive, tank.muzzle],
		"walker": [mech.stabilizer, mech.muzzles[0]],
	}
	for gun in _guns.values():
		gun[0].aim_node = foe.get_path()


## How far above the feet each real barrel's line passes.
func _heights():
	var heights = {}
	for gun in _guns:
		var muzzle = _guns[gun][1]
		heights[gun] = (
			Plane(Vector3.BACK, FEET.z).intersects_ray(muzzle.place(), muzzle.forward()).y
		)
	return heights


func _check_heights(least, most, what):
	var heights = _heights()
	for gun in heights:
		check_near(heights[gun], (least + most) / 2, (most - least) / 2, "%s, %s" % [gun, what])
