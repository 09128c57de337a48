extends BenchSuite
## The memory that 200 characters hold, and the allocations of their steady frames.

const COUNT := 200
const STEADY_FRAMES := 120

var _crowd: Array[BenchFigure] = []


func _process(delta: float) -> void:
	for figure: BenchFigure in _crowd:
		figure.rotation.y += delta


func run() -> void:
	add_wall(30.0)
	var camera := Camera3D.new()
	camera.position.z = COUNT
	add_child(camera)
	print("\nMemory: KiB for each of %d characters\n" % COUNT)
	print("| Nodes | The addon's heap | The engine's heap | Allocations in 120 frames |")
	print("|---|---|---|---|")
	await _measure("Empty modifier", BenchHumanoid, add_empty_modifier)
	await _measure("AimCorrector", BenchHumanoid, _add_corrector)
	await _measure("AimCorrector and AimRay", BenchHumanoid, _add_corrector_and_ray)
	await _measure("RootOffsetModifier", BenchHumanoid, _add_offset)
	await _measure("WalkerTorsoStabilizer, two arms", BenchWalker, _add_stabilizer)


func _measure(title: String, kind: GDScript, add: Callable) -> void:
	for index: int in COUNT:
		var figure: BenchFigure = kind.new()
		figure.target.position = Vector3(0, 1.5, 8)
		add_child(figure)
		_crowd.append(figure)
	# What the library sets up only once does not count.
	add.call(_crowd[0])
	await _wait(5)
	_crowd[0].remove_extras()
	var before := _held()
	for figure: BenchFigure in _crowd:
		add.call(figure)
	await _wait(30)
	var each := (_held() - before) / COUNT

	var start := _monitor("Allocations")
	var reading := _monitor("Allocations") - start
	await _wait(STEADY_FRAMES)
	var allocations := _monitor("Allocations") - start - 2.0 * reading
	print("| %s | %.2f | %.2f | %d |" % [title, each.x, each.y, allocations])
	for figure: BenchFigure in _crowd:
		figure.free()
	_crowd.clear()


## By the addon (x) and by the engine (y), in KiB.
func _held() -> Vector2:
	return Vector2(_monitor("Memory (KiB)"), OS.get_static_memory_usage() / 1024.0)


func _monitor(what: String) -> float:
	return Performance.get_custom_monitor("Boresight/" + what)


func _wait(frames: int) -> void:
	for frame: int in frames:
		await get_tree().process_frame


func _add_corrector(figure: BenchHumanoid) -> void:
	figure.add_corrector(figure.target)


func _add_corrector_and_ray(figure: BenchHumanoid) -> void:
	figure.add_corrector(figure.add_ray())


func _add_offset(figure: BenchFigure) -> void:
	figure.add_extra(RootOffsetModifier.new(), figure.skeleton)


func _add_stabilizer(figure: BenchWalker) -> void:
	figure.add_stabilizer()
