extends TestCase
## A turret that is copied in mid-aim, as a spawner or a saved game does.


func test_a_copy_that_is_made_in_mid_aim_keeps_its_rest_and_its_stops():
	for how in ["duplicate", "pack", "copy of a copy"]:
		var hull = await _aimed_hull()
		var copy = _packed(hull) if how == "pack" else hull.duplicate()
		if how == "copy of a copy":
			copy.queue_free()
			copy = copy.duplicate()
		var drive = add(copy).get_node("Drive")
		drive.aim_at(Vector3(-10, 0, 5))
		await seconds(3.0)
		check_near(_angles(copy).x, 60.0, 0.01, "the yaw at the stop, after " + how)
		drive.aim_at(Vector3(0, 0, -100))
		await seconds(3.0)
		check_near(_angles(copy), Vector2.ZERO, 0.01, "the angles straight ahead, after " + how)
		check_near(drive.get_pitch(), 0.0, 1e-3, "get_pitch()")


func test_a_copy_that_is_switched_off_stands_and_knows_its_angles():
	var hull = await _aimed_hull()
	var copy = hull.duplicate()
	copy.get_node("Drive").enabled = false
	add(copy)
	await frames(5)
	check_near(_angles(copy), _angles(hull), 0.01, "the angles")
	check_near(rad_to_deg(copy.get_node("Drive").get_yaw()), _angles(hull).x, 0.1, "get_yaw()")


func test_a_copy_that_the_game_poses_anew_rests_there():
	var copy = (await _aimed_hull()).duplicate()
	copy.get_node("Ring").rotation_degrees.y = 180
	add(copy)
	await seconds(3.0)
	check_near(absf(_angles(copy).x), 180.0, 0.01, "the yaw")


## It aims 55° to the left and upwards, and has stops at ±60°.
func _aimed_hull():
	var hull = Node3D.new()
	var drive = TurretAimDrive.new()
	var above = hull
	for part in ["Ring", "Gun"]:
		above = add(Node3D.new(), above)
		above.name = part
		above.owner = hull
	add(drive, hull).name = "Drive"
	drive.owner = hull
	drive.yaw_node = ^"../Ring"
	drive.pitch_node = ^"../Ring/Gun"
	drive.min_yaw = deg_to_rad(-60)
	drive.max_yaw = deg_to_rad(60)
	add(hull)
	drive.aim_at(Vector3(-10, 4, -7))
	await seconds(3.0)
	return hull


func _packed(hull):
	var scene = PackedScene.new()
	scene.pack(hull)
	return scene.instantiate()


func _angles(hull):
	var turn = hull.get_node("Ring/Gun").global_rotation_degrees
	return Vector2(turn.y, turn.x)
