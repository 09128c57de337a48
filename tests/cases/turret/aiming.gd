extends TestCase
## A turret of plain nodes points true, on any mount, and leaves the game's own moves alone.

const INSTANT := {"yaw_speed": 0.0, "pitch_speed": 0.0}
const LAYOUTS := ["under", "beside", "one piece"]


func test_an_offset_barrel_is_exact_on_any_mount():
	var mounts = [
		Basis(),
		Basis.from_euler(Vector3(0.5, 1, -0.4)),
		Basis(Vector3.BACK, PI),
		Basis.from_scale(Vector3(-1, 1, 1)),
		Basis(Vector3.RIGHT, 0.3).scaled_local(Vector3(2, 0.5, 1.3)),
	]
	var imported = Basis(Vector3.RIGHT, -PI / 2) * 100.0
	var stretched = Basis(Vector3.UP, 0.7).scaled_local(Vector3(2, 1, 0.5))
	var tanks = []
	for mount in mounts:
		for layout in LAYOUTS:
			for parts in [Basis(), imported, stretched]:
				var at = Transform3D(mount, Vector3(3, 1, -2))
				var options = {"at": at, "layout": layout, "parts": parts, "properties": INSTANT}
				options.properties = INSTANT.merged({"min_pitch": -1.5, "max_pitch": 1.5})
				tanks.append(Tank.new(self, options))
	var rests = tanks.map(func(tank): return [tank.turret.transform, tank.gun.transform])
	var misses = []
	var strays = []
	for aim in [[140, 30, 5], [-70, -8, 40], [10, 55, 800], [-179, 0, 300]]:
		for tank in tanks:
			tank.put_target(aim[0], aim[1], aim[2])
		await frames(2)
		for i in tanks.size():
			var tank = tanks[i]
			misses.append(tank.miss())
			strays.append(tank.turret.position.distance_to(Tank.RING))
			strays.append(
				tank.gun.scale.distance_to(rests[i][1].basis.get_scale()) / tank.gun.scale.x
			)
			if tank.gun != tank.turret:
				var turn = tank.turret.transform * rests[i][0].affine_inverse()
				strays.append(turn.basis.y.distance_to(Vector3.UP))
				var trunnion = tank.global_transform * turn * (Tank.RING + Tank.TRUNNION)
				strays.append(tank.gun.global_position.distance_to(trunnion))
	check_at_most(Series.worst(misses), 0.01, "the worst miss")
	check_at_most(Series.worst(strays), 0.001, "the worst stray from a hinge or a scale")


func test_yaw_is_to_the_left_and_zero_is_the_barrel_laid_level():
	for mirror in [1, -1]:
		var tank = Tank.new(self, {"at": Transform3D().scaled(Vector3(mirror, 1, 1))})
		tank.gun.rotation.x = 0.4
		tank.drive.aim_node = ^""
		await frame()
		check_near(tank.muzzle.forward(), Vector3.FORWARD, 1e-4, "the barrel at rest")
		tank.drive.set_aim_angles(PI / 2, 0.2)
		await seconds(1.6)
		check_near(tank.muzzle.forward(), Vector3(-cos(0.2), sin(0.2), 0), 1e-4, "the barrel")
		check_near(tank.drive.get_yaw(), PI / 2, 1e-5, "get_yaw()")
		check_near(tank.drive.get_pitch(), 0.2, 1e-5, "get_pitch()")
		check(tank.drive.is_on_target(0.001), "it is on the angles that it was given")


func test_a_pivot_node_is_where_the_gun_elevates():
	var tank = Tank.new(self, {"layout": "one piece"})
	var pivot = Probe.under(tank.turret, Transform3D(Basis(), Vector3.UP))
	tank.drive.pitch_pivot_node = tank.drive.get_path_to(pivot)
	tank.put_target(100, 50)
	await frames(2)
	check_at_most(tank.miss(), 0.01, "the miss")
	check_near(pivot.place(), Tank.RING + Vector3.UP, 1e-4, "the pivot")


func test_with_no_pitch_node_it_only_traverses():
	var tank = Tank.new(self, {"layout": "yaw only"})
	tank.put_target(100, 30)
	await frames(2)
	var way = tank.target.place() - tank.muzzle.place()
	check_near(tank.muzzle.forward(), (way * Vector3(1, 0, 1)).normalized(), 1e-4, "the barrel")
	check(not tank.drive.is_on_target(0.1), "a target above it is not hit")
	check(tank.drive.can_reach(tank.target.position), "its reach goes by the yaw")


func test_the_gun_holds_while_the_hull_rocks_and_the_target_crosses():
	for rates in [[60, 60], [240, 60], [30, 60], [144, 60]]:
		for acceleration in [0.0, deg_to_rad(360)]:
			set_rates(rates[0], rates[1])
			var tank = Tank.new(self, {"properties": {"acceleration": acceleration}})
			var move = func(t):
				var rock = deg_to_rad(5) * Vector2(sin(PI * t), cos(PI * t))
				tank.rotation = Vector3(rock.x, deg_to_rad(20) * t, rock.y)
				tank.position.z = -8 * t
				var way = Vector3(0, 20, -200).rotated(Vector3.UP, deg_to_rad(-15) * t)
				tank.target.position = way
			each_tick(move)
			await seconds(1.5)
			var misses = await record(2, tank.miss)
			var what = "the miss at %s, with an acceleration of %.1f" % [rates, acceleration]
			check_at_most(Series.worst(misses), 0.05, what)
			stop_movers()
			tank.free()


func test_the_gun_holds_on_a_real_vehicle():
	Props.box(self, Vector3(0, -0.5, 0), Vector3(400, 1, 400))
	for i in 12:
		Props.box(self, Vector3(1.5 - 3 * (i % 2), 0, 4 + 2 * i), Vector3(2, 0.1, 1))
	var vehicle = VehicleBody3D.new()
	vehicle.mass = 1000
	for corner in [Vector2(-1, -1), Vector2(-1, 1), Vector2(1, -1), Vector2(1, 1)]:
		var wheel = VehicleWheel3D.new()
		wheel.position = Vector3(corner.x * 1.5, -0.3, corner.y * 2)
		wheel.use_as_traction = true
		wheel.suspension_stiffness = 30
		wheel.suspension_max_force = 20000
		vehicle.add_child(wheel)
	Props.box(self, Vector3(0, 1, 0), Vector3(3, 0.6, 5), vehicle)
	var tank = Tank.new(self, {"hull": vehicle, "properties": {"pitch_speed": 2.0}})
	tank.put_target(60, 5)
	vehicle.engine_force = 700
	set_rates(120)
	await seconds(1)
	var samples = await record(3, func(): return [tank.miss(), vehicle.rotation_degrees.z])
	check_at_least(Series.span(samples.map(func(it): return it[1])), 0.5, "the hull's roll")
	check_at_most(Series.worst(samples.map(func(it): return it[0])), 0.05, "the miss")


func test_a_jolt_shows_and_is_made_up():
	var tank = Tank.new(self)
	await frames(3)
	tank.rotation_degrees.x = 8
	tank.reset_physics_interpolation()
	await frame()
	check_at_least(tank.miss(), 7, "the miss just after the jolt")
	await seconds(0.3)
	check_at_most(tank.miss(), 0.01, "the miss later")


func test_with_no_stabilizer_the_gun_rides_the_hull():
	var wander = {}
	for mode in ["stabilized", "unstabilized", "correction off"]:
		var tank = Tank.new(self, {"properties": {"stabilized": mode != "unstabilized"}})
		Boresight.correction_enabled = mode != "correction off"
		each_tick(func(t): tank.rotation_degrees.x = 5 * sin(PI * t))
		wander[mode] = Series.worst(await record(2, tank.miss))
		stop_movers()
		await seconds(3)
		check_at_most(tank.miss(), 0.01, "the miss once the hull is still, " + mode)
	Boresight.correction_enabled = true
	check_at_most(wander.stabilized, 0.01, "the wander with the stabilizer")
	check_at_least(wander.unstabilized, 2.5, "the wander without")
	check_near(
		wander["correction off"], wander.unstabilized, 0.3, "the wander with it switched off"
	)


func test_a_move_at_any_time_in_the_frame_shows_in_that_frame():
	var tank = Tank.new(self, {"properties": INSTANT})
	tank.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	var movers = add(Movers.new(tank))
	await frames(3)
	for mover in Movers.LOCAL:
		movers.turn(mover, tank.rotation.y + 1)
		check_at_most(Series.worst(await record(0.1, tank.miss)), 0.01, "the miss after " + mover)


func test_colliders_ride_on_the_turret():
	var tank = Tank.new(self)
	var shield = Props.box(tank.gun, Vector3(0, 0, -2), Vector3.ONE)
	tank.put_target(90, 20)
	await frames(4)
	await get_tree().physics_frame
	var above = tank.muzzle.global_transform * Vector3(0, 5, 1)
	var query = PhysicsRayQueryParameters3D.create(above, tank.muzzle.to_global(Vector3(0, -1, 1)))
	var hit = get_world_3d().direct_space_state.intersect_ray(query)
	check_equal(hit.get("collider"), shield, "what is hit behind the muzzle")


func test_a_recoil_shows_along_the_barrel():
	for layout in ["under", "beside"]:
		for method in ["clip", "tween of z", "tween along the barrel"]:
			var tank = Tank.new(self, {"layout": layout})
			var rest = tank.gun.position
			tank.put_target(100, 35)
			await frames(2)
			var ready_at = tank.muzzle.place()
			_recoil(tank, rest, method)
			var back = func(): return (ready_at - tank.muzzle.place()).dot(tank.muzzle.forward())
			var samples = await record(0.5, func(): return [back.call(), tank.miss()])
			var what = "%s, %s" % [layout, method]
			check_near(
				Series.worst(samples.map(func(it): return it[0])), 0.5, 0.05, "recoil " + what
			)
			check_at_most(Series.worst(samples.map(func(it): return it[1])), 0.01, "miss " + what)
			check_near(tank.muzzle.place(), ready_at, 1e-3, "the muzzle afterwards, " + what)


func test_a_part_can_be_scaled_and_raised_while_it_aims():
	var tank = Tank.new(self)
	tank.put_target(100, 35)
	await frames(2)
	tank.turret.scale = Vector3.ONE * 2
	tank.turret.position.y += 1
	await seconds(0.2)
	check_at_most(tank.miss(), 0.01, "the miss")
	check_near(tank.turret.scale, Vector3.ONE * 2, 1e-4, "the scale")
	check_near(tank.turret.position, Tank.RING + Vector3.UP, 1e-5, "the place")


func test_a_turret_at_rest_writes_no_transform():
	var shell = {"projectile_speed": 80.0, "projectile_gravity": Vector3(0, -9.8, 0)}
	for properties in [{}, shell, {"acceleration": 3.0, "stabilized": false}]:
		var tank = Tank.new(self, {"properties": properties})
		var counter = GDScript.new()
		counter.source_code = (
			"extends Node3D\nvar writes = 0\nfunc _notification(what):\n"
			+ "\twrites += int(what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED)"
		)
		counter.reload()
		tank.turret.set_script(counter)
		tank.turret.set_notify_local_transform(true)
		await frame()
		tank.put_target(20, 10)
		await seconds(1.5)
		check(tank.turret.writes > 10, "the writes on the way are counted")
		tank.turret.writes = 0
		await record(0.3, tank.drive.get_barrel_point)
		check_equal(tank.turret.writes, 0, "the count of writes at rest")


func _recoil(tank, rest, method):
	var gun = tank.gun
	if method == "clip":
		var clip = Animation.new()
		clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(0, tank.get_path_to(gun))
		clip.length = 0.3
		for key in [[0, 0], [0.1, 0.5], [0.3, 0]]:
			clip.position_track_insert_key(0, key[0], rest + Vector3.BACK * key[1])
		var player = add(AnimationPlayer.new(), tank)
		player.add_animation_library("", AnimationLibrary.new())
		player.get_animation_library("").add_animation("fire", clip)
		player.play("fire")
	elif method == "tween of z":
		var tween = create_tween()
		tween.tween_property(gun, "position:z", rest.z + 0.5, 0.1).from(rest.z)
		tween.tween_property(gun, "position:z", rest.z, 0.2).from(rest.z + 0.5)
	else:
		var back = gun.position + gun.basis.z * 0.5
		var tween = create_tween()
		tween.tween_property(gun, "position", back, 0.1)
		tween.tween_property(gun, "position", gun.position, 0.2)
