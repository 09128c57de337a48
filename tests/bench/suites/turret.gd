extends BenchSuite
## 1,000 turrets on hulls that rock and turn, each with a target that crosses at 20 m. Then at rest.

const COUNT := 1000

var _crowd: Array[BenchFigure] = []
var _time := 0.0


func _process(delta: float) -> void:
	_time += delta
	for figure: BenchFigure in _crowd:
		figure.rotation = Vector3(0.08 * sin(PI * _time), 0.3 * _time, 0)
		var way := Vector3(0, 6, -20).rotated(Vector3.UP, -0.25 * _time)
		figure.target.position = figure.position + way


func run() -> void:
	rounds = 41
	for index: int in COUNT:
		_crowd.append(BenchTurret.new())
		_crowd[-1].position = Vector3(index % 32, 0, floori(index / 32.0)) * 8.0
		add_child(_crowd[-1])
	for state: String in ["moving", "at rest"]:
		print("\nTurrets: %d, %s" % [COUNT, state])
		var names: Array[String] = ["TurretAimDrive", "Typed GDScript", "look_at()"]
		names.assign(names.map(func(variant: String) -> String: return variant + ", " + state))
		await compare(
			_crowd, {names[0]: _add_drive, names[1]: _add_script, names[2]: _add_bare}, _miss
		)
		print_ratio(names[0], names[1], is_processing())
		print_ratio(names[0], names[2])
		if is_processing():
			await _compare_leads()
		set_process(false)


## No error is shown, since the script's motors are still on their way when a round ends.
func _compare_leads() -> void:
	print("\nTurrets: %d, moving, with two limited motors and a lead" % COUNT)
	var by_node := "TurretAimDrive, leading"
	var by_script := "A short typed script"
	await compare(_crowd, {by_node: _add_leading_drive, by_script: _add_short_script}, Callable())
	print_ratio(by_node, by_script, true)


func _miss(figure: BenchFigure) -> float:
	return figure.miss(figure.target.global_position)


func _add_drive(figure: BenchTurret) -> void:
	figure.add_drive()


func _add_leading_drive(figure: BenchTurret) -> void:
	figure.add_drive().projectile_speed = ShortTurret.SHELL_SPEED


func _add_short_script(figure: BenchTurret) -> void:
	figure.add_extra(ShortTurret.new(figure), figure)


func _add_script(figure: BenchTurret) -> void:
	figure.add_extra(ScriptTurret.new(figure), figure)


func _add_bare(figure: BenchTurret) -> void:
	figure.add_extra(BareTurret.new(figure), figure)
