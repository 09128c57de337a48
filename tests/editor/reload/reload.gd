@tool
extends EditorCase
## A new library is put in place while the editor shows its nodes. It has a process of its own,
## since scripts that name the classes do not outlive them.

const EXTENSION := "res://addons/boresight/boresight.gdextension"


func test_the_editor_carries_on():
	await Editor.open("res://walker/walker.tscn")
	await Editor.open_tab("res://fighter/fighter.tscn")
	var scene = await Editor.open_tab("res://character/character.tscn")
	var corrector = Cast.first(scene, "AimCorrector")
	corrector.debug_draw = true
	await Editor.select(corrector)
	var before = await Editor.save()
	for i in 2:
		await seconds(0.2)
		_replace_libraries()
		var status = GDExtensionManager.reload_extension(EXTENSION)
		check_equal(status, GDExtensionManager.LOAD_STATUS_OK, "the reload's status")
	await seconds(0.5)
	check_same_text(await Editor.save(), before, "the reload")
	var last_turn = corrector.get_correction()
	Cast.first(scene, "AimRay").rotation.y = 0.2
	await seconds(0.5)
	check_at_least(Series.difference(last_turn, corrector.get_correction()), 5.0, "the gun's turn")

	await Editor.open_tab("res://walker/walker.tscn")
	scene = await Editor.open_new(Cast.armed_trooper(), "reloaded")
	check_says(await check_click(AIM, scene), ['"Blaster"'])


## With new files, as a build leaves them.
func _replace_libraries():
	var folder = EXTENSION.get_base_dir().path_join("bin")
	for file in DirAccess.get_files_at(folder):
		var path = folder.path_join(file)
		if ".editor." in file and not file.begins_with("~"):
			DirAccess.copy_absolute(path, path + ".new")
			check_equal(DirAccess.rename_absolute(path + ".new", path), OK, "replacing " + file)
