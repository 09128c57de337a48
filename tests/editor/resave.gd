@tool
extends SceneTree
## Opens each scene of the project in the editor, and saves it twice, a moment apart.


func _initialize():
	_resave.call_deferred()


func _resave():
	await Editor.started()
	for path in _scenes_in("res://"):
		await Editor.open(path)
		var first = await Editor.save()
		await Editor.frames(10)
		if await Editor.save() != first:
			push_error("%s changes as time passes. Does an animation play in the editor?" % path)
		print("saved ", path)
	quit()


func _scenes_in(folder):
	var paths = []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".tscn"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if child != "addons":
			paths += _scenes_in(folder.path_join(child))
	return paths
