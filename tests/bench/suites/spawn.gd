extends BenchSuite
## How the cost of the first frames grows with ten times the characters spawned at once.

const FIRST_FRAMES := 3


func run() -> void:
	rounds = 3
	print("\nSpawn: ms for the first frames\n")
	print("| Modifier | 1,000 spawns | 10,000 spawns | Ratio |\n|---|---|---|---|")
	var adders: Dictionary[String, Callable] = {
		"AimCorrector": _add_corrector, "LookAtModifier3D": _add_look_at
	}
	for variant: String in adders:
		var medians := PackedFloat64Array()
		for count: int in [1000, 10000]:
			var times := PackedFloat64Array()
			for round_index: int in rounds:
				times.append(await _time_first_frames(count, adders[variant]))
			medians.append(median(times))
		var row := [variant, medians[0], medians[1], medians[1] / medians[0]]
		print("| %s | %.0f | %.0f | %.1f× |" % row)


## The characters are built in code, so none has an owner, and all share one parent.
func _time_first_frames(count: int, add_modifier: Callable) -> float:
	var level := Node3D.new()
	add_child(level)
	for index: int in count:
		var figure := BenchHumanoid.new()
		figure.target.position = Vector3(0, 1.5, 8)
		level.add_child(figure)
		add_modifier.call(figure)
	var start := Time.get_ticks_usec()
	for index: int in FIRST_FRAMES:
		await get_tree().process_frame
	var time := (Time.get_ticks_usec() - start) / 1000.0
	level.free()
	return time


func _add_corrector(figure: BenchHumanoid) -> void:
	figure.add_default_corrector(figure.target)


func _add_look_at(figure: BenchHumanoid) -> void:
	var look_at_modifier := LookAtModifier3D.new()
	figure.skeleton.add_child(look_at_modifier)
	look_at_modifier.bone_name = "Chest"
	look_at_modifier.target_node = figure.target.get_path()
