@tool
extends EditorCase
## The inspector's button that fills in root_travel.


func test_a_clip_gives_its_travel_by_the_blow():
	var scene = await Editor.open_new(Cast.swordsman(), "travel")
	var attack = scene.get_meta("slash")
	attack.hit_time = 0.25
	var menu = await Editor.clip_menu(attack)
	var expected = ["Clips, by hit_time 0.25 s", "late: 0.00 m", "slash: 1.00 m"]
	check_equal(_items(menu), expected, "the menu")
	check(menu.is_item_disabled(1), "a clip that has not moved by the blow can be picked")
	Editor.pick(menu, "slash: 1.00 m")
	menu.hide()
	check_near(attack.root_travel, 1.0, 1e-4, "the travel of a model at twice the size")
	check("root_travel = 1.0" in await Editor.save(), "the travel was not saved")
	await Editor.undo()
	check_equal(attack.root_travel, 0.0, "the travel after undo")
	await Editor.redo()
	check_near(attack.root_travel, 1.0, 1e-4, "the travel after redo")


func test_it_says_why_there_is_no_clip():
	var scene = await Editor.open_new(Cast.swordsman(), "no_travel")
	var mixer = scene.get_node("Model/Clips")
	mixer.root_motion_track = "Other"
	await _check_explains(scene, "No clip moves")
	mixer.root_motion_track = ""
	await _check_explains(scene, "has a root_motion_track")
	mixer.free()
	await _check_explains(scene, "has no AnimationPlayer")


func _check_explains(scene, reason):
	var menu = await Editor.clip_menu(scene.get_meta("slash"))
	check_says(str(_items(menu)), [reason])
	check(menu.is_item_disabled(0), "the reason can be picked")
	menu.hide()


func _items(menu):
	return range(menu.item_count).map(menu.get_item_text)
