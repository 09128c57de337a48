extends BenchSuite
## The memory that each character of a crowd holds, and the allocations of its steady frames.

const Probe := preload("res://bench/memory_probe.gd")


func run() -> void:
	print("\nMemory: KiB for each of %d characters\n" % Probe.COUNT)
	print("| Nodes | The addon's heap | With interpolation | The engine's heap | Allocations |")
	print("|---|---|---|---|---|")
	var options: PackedStringArray = ["--headless", "--no-header", "--fixed-fps", "60"]
	options.append_array(["--path", ProjectSettings.globalize_path("res://")])
	options.append_array(["--script", "res://bench/memory_probe.gd", "--"])
	for row: String in Probe.rows:
		var output: Array[String] = []
		if OS.execute(OS.get_executable_path(), options + PackedStringArray([row]), output, true):
			push_error("The row %s failed." % row)
		print("".join(output).strip_edges())
