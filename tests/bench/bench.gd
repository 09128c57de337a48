extends SceneTree
## Runs each benchmark, or those whose names contain the first argument.

const FOLDER := "res://bench/suites"


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var filter := "".join(OS.get_cmdline_user_args())
	print("Godot %s, %s" % [Engine.get_version_info().string, OS.get_processor_name()])
	var count := 0
	for file: String in DirAccess.get_files_at(FOLDER):
		if file.ends_with(".gd") and (filter.is_empty() or filter in file):
			var script: GDScript = load(FOLDER.path_join(file))
			var suite: BenchSuite = script.new()
			root.add_child(suite)
			await suite.run()
			suite.free()
			count += 1
	if count == 0:
		push_error("No benchmark has that name.")
	quit()
