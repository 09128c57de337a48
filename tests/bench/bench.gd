extends SceneTree
## Runs each benchmark. The arguments are the file to draw the chart in, and if only some are to
## run, a part of their names.

const FOLDER := "res://bench/suites"


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var args := OS.get_cmdline_user_args()
	var filter := "".join(args.slice(1))
	var ratios: Dictionary[String, float] = {}
	print("Godot %s, %s" % [Engine.get_version_info().string, OS.get_processor_name()])
	var count := 0
	for file: String in DirAccess.get_files_at(FOLDER):
		if file.ends_with(".gd") and (filter.is_empty() or filter in file):
			var script: GDScript = load(FOLDER.path_join(file))
			var suite: BenchSuite = script.new()
			root.add_child(suite)
			await suite.run()
			ratios.merge(suite.charted)
			suite.free()
			count += 1
	if count == 0:
		push_error("No benchmark has that name.")
	FileAccess.open(args[0], FileAccess.WRITE).store_string(BenchChart.to_svg(ratios))
	print("\nThe chart is in ", args[0])
	quit()
