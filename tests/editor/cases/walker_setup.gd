@tool
extends EditorCase
## "Set up walker", on the demo's walker.


func test_one_click_gives_converging_guns():
	var scene = _walker()
	scene.set_editable_instance(scene.get_node("Model"), true)
	for side in ["Left", "Right"]:
		var place = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 0, 1.5))
		var mount = scene.get_node("Model/Skeleton3D/%sGun" % side)
		Cast.add_box(mount, side + "Tube", Vector3(0.4, 0.4, 4), place)
	scene = await Editor.open_new(scene, "walker")
	var report = await check_click(WALKER, scene)
	check_says(
		report, ['Pelvis: "Pelvis". Torso: "Torso"', '"LeftGun", on the gimbal "LeftGimbal"']
	)
	var eye = Cast.first(scene, "WalkerTorsoStabilizer").get_sight_transform().origin
	check_near(eye, scene.get_node("Camera").position, 0.001, "the eye")
	check_aims_true([], {"LeftTube": Vector3.FORWARD, "RightTube": Vector3.FORWARD})
	await check_refused(WALKER, scene, "set up already")


func test_empty_mounts_get_markers():
	var scene = await Editor.open_new(_walker(), "bare_walker")
	check_says(await check_click(WALKER, scene), ["no gun"])
	check_aims_true([], {"LeftGun/Muzzle": Vector3.FORWARD, "RightGun/Muzzle": Vector3.FORWARD})


func _walker():
	var scene = Cast.player(Cast.WALKER)
	scene.get_node("Camera").position = Vector3(0.2, 6.6, -1.3)
	return scene
