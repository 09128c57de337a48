extends BenchSuite
## One `adjust_look()` with 0 to 1,000 targets ahead, beside the same query and a plain loop in
## typed GDScript. Then one `solve_launch()` of each kind.

const CALLS := 100
const LOOK := Vector2(0.002, 0.0)

var _assist := StickAimAssist.new()
var _peer := ScriptStick.new(HURT)
var _random := RandomNumberGenerator.new()
var _count := 0


func run() -> void:
	var eyes := AimRay.new()
	add_child(eyes)
	_assist.aim_node = eyes.get_path()
	_assist.collision_mask = HURT
	add_child(_assist)
	add_child(_peer)
	_random.seed = 4

	print("\nStick: µs for one adjust_look(), median\n")
	print("| Targets ahead | StickAimAssist | Typed GDScript | Ratio (quartiles) |")
	print("|---|---|---|---|")
	for count: int in [0, 1, 10, 100, 1000]:
		while _count < count:
			_add_target()
		await settle_physics()
		_compare_looks()
	_time_launches()


func _compare_looks() -> void:
	var by_node := _assist.adjust_look.bind(LOOK, Vector2.UP, 1.0 / 60.0)
	var by_script := _peer.adjust_look.bind(LOOK, Vector2.UP, 1.0 / 60.0)
	for adjust: Callable in [by_node, by_script]:
		if adjust.call() != (LOOK / 2.0 if _count > 0 else LOOK):
			push_error("A call gave the wrong turn.")
	var title := "adjust_look(), %d targets / typed GDScript" % _count if _count >= 10 else ""
	var calls := CALLS if _count <= 100 else 10
	print("| %d | %s |" % [_count, compare_calls(by_node, by_script, calls, title)])


func _time_launches() -> void:
	print("\n| solve_launch(), damped, at a moving target | µs, median |\n|---|---|")
	for row: Array in [["Low arc", 30, false], ["High arc", 30, true], ["Out of range", 90, false]]:
		var distance: float = row[1]
		var target := Vector3.FORWARD * distance
		var gravity := Vector3.DOWN * 9.8
		var solve := Boresight.solve_launch.bind(
			Vector3.ZERO, target, Vector3.RIGHT, 25.0, gravity, row[2], 0.1
		)
		var times := PackedFloat64Array()
		for round_index: int in rounds:
			times.append(time_calls(solve, CALLS))
		print("| %s | %.2f |" % [row[0], median(times)])


## The first is on the crosshair, and the rest are within 20° of it.
func _add_target() -> void:
	var yaw := _random.randf_range(-0.35, 0.35) if _count > 0 else 0.0
	add_hurtbox(Vector3.FORWARD.rotated(Vector3.UP, yaw) * _random.randf_range(10.0, 45.0))
	_count += 1
