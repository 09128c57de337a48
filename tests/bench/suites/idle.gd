extends BenchSuite
## 500 animated characters whose correctors have nothing to do.

const COUNT := 500

var _crowd: Array[BenchFigure] = []


func run() -> void:
	# The differences are small, and a character counts as out of view only after a moment.
	rounds = 201
	Engine.time_scale = 60.0
	for index: int in COUNT:
		_crowd.append(BenchHumanoid.new())
		_crowd[-1].position = Vector3(index - COUNT / 2.0, 0, 10)
		add_child(_crowd[-1])
	add_child(Camera3D.new())

	print("\nIdle: %d skeletons of %d bones" % [COUNT, _crowd[0].skeleton.get_bone_count()])
	var variants: Dictionary[String, Callable] = {
		"Empty modifier": add_empty_modifier,
		"Empty script modifier": add_empty_script,
		"AimCorrector, out of view": _add_corrector.bind(true),
		"AimCorrector, switched off": _add_corrector.bind(false),
	}
	await compare(_crowd, variants, Callable())
	for variant: String in ["AimCorrector, out of view", "AimCorrector, switched off"]:
		for peer: String in ["Empty script modifier", "Empty modifier"]:
			# In one round, a peer this cheap is lost in the noise. So these are ratios of medians.
			print("%s / %s: %.2f×" % [variant, peer, cost_of(variant) / cost_of(peer)])
	Engine.time_scale = 1.0


func _add_corrector(figure: BenchHumanoid, enabled: bool) -> void:
	figure.add_corrector(figure.target).enabled = enabled
