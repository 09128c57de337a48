@tool
extends EditorCase
## The pose that the modifiers show in the editor.


func test_the_gun_follows_a_target_and_the_file_does_not():
	var scene = await _aiming_trooper("preview")
	var corrector = Cast.first(scene, "AimCorrector")
	var target = scene.get_node("Target")
	corrector.active = false
	await seconds(0.2)
	var unposed = (await Editor.save()).replace("active = false\n", "")
	corrector.active = true

	for place in [Vector3(-3, 4, -6), Vector3(2, 0, -4), target.position]:
		target.position = place
		await seconds(1.0)
		check_at_most(_miss(scene), 0.05, "the miss at %s" % place)
	check_same_text(await Editor.save(), unposed, "the preview")
	await seconds(0.2)
	check_at_most(_miss(scene), 0.05, "the miss after saving")


func test_a_scene_in_another_tab_is_saved_without_its_pose():
	var scene = await _aiming_trooper("background")
	await seconds(1.0)
	var unposed = await Editor.save()
	await seconds(1.0)
	EditorInterface.mark_scene_as_unsaved()
	await Editor.open_tab(Cast.TROOPER)
	DirAccess.remove_absolute(scene.scene_file_path)
	EditorInterface.save_all_scenes()
	check_same_text(FileAccess.get_file_as_string(scene.scene_file_path), unposed, "Save All")
	EditorInterface.close_scene()


func test_a_walker_converges_and_its_sight_stays():
	var scene = await Editor.open_new(Cast.player(Cast.WALKER), "walker_preview")
	await Editor.click(WALKER, scene)
	var stabilizer = Cast.first(scene, "WalkerTorsoStabilizer")
	stabilizer.eye_offset = Vector3(0, 2, 1)
	stabilizer.max_range = 20.0
	stabilizer.active = false
	await seconds(0.2)
	var unposed = (await Editor.save()).replace("active = false\n", "")
	stabilizer.active = true
	await seconds(0.5)

	var point = stabilizer.get_sight_transform() * Vector3(0, 0, -20)
	for muzzle in scene.find_children("Muzzle"):
		var miss = (-muzzle.global_basis.z).angle_to(point - muzzle.global_position)
		check_at_most(rad_to_deg(miss), 0.05, "the miss of a gun")
	check_same_text(await Editor.save(), unposed, "the preview")


func _aiming_trooper(title):
	var scene = Cast.armed_trooper()
	Cast.add(Marker3D.new(), "Target", scene).position = Vector3(1, 3, -5)
	scene = await Editor.open_new(scene, title)
	Cast.play(scene, Cast.AIMING).pause()
	await Editor.click(AIM, scene)
	var corrector = Cast.first(scene, "AimCorrector")
	corrector.aim_node = corrector.get_path_to(scene.get_node("Target"))
	return scene


func _miss(scene):
	var tube = scene.find_child("Tube")
	var way = scene.get_node("Target").global_position - tube.global_position
	return rad_to_deg(way.angle_to(-tube.global_basis.z))
