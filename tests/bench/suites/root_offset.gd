extends BenchSuite
## 500 animated characters that snap by 45° in every fourth frame.

const COUNT := 500

var _crowd: Array[BenchFigure] = []


func _process(_delta: float) -> void:
	if Engine.get_process_frames() % 4 == 0:
		for figure: BenchFigure in _crowd:
			figure.rotation.y += PI / 4


func run() -> void:
	for index: int in COUNT:
		_crowd.append(BenchHumanoid.new())
		add_child(_crowd[-1])
	print("\nRoot offset: %d skeletons of %d bones" % [COUNT, _crowd[0].skeleton.get_bone_count()])
	var variants: Dictionary[String, Callable] = {
		"Empty modifier": add_empty_modifier,
		"Empty script modifier": add_empty_script,
		"Least turn of the root": add_least_turn.bind("Root"),
		"RootOffsetModifier": _add_node,
		"Typed GDScript": _add_script,
		"The bare ease in typed GDScript": _add_bare_script,
	}
	await compare(_crowd, variants, Callable())
	print_ratio("RootOffsetModifier", "Typed GDScript", true)
	print_ratio("RootOffsetModifier", "The bare ease in typed GDScript")
	print_ratio("Least turn of the root", "Typed GDScript")


func _add_node(figure: BenchFigure) -> void:
	figure.add_extra(RootOffsetModifier.new(), figure.skeleton)


func _add_script(figure: BenchFigure) -> void:
	figure.add_extra(ScriptRootOffset.new(figure), figure.skeleton)


func _add_bare_script(figure: BenchFigure) -> void:
	figure.add_extra(BareRootOffset.new(), figure.skeleton)
