extends BenchSuite
## A held lock, and one search, among 10 to 1,000 enemies in range, beside typed GDScript.

const HOLDERS := 100
const CALLS := 5
## The physics layer of walls.
const WALLS := 4

var _random := RandomNumberGenerator.new()
var _enemies: Array[Node3D] = []


func run() -> void:
	rounds = 31
	_random.seed = 4
	var crowd: Array[BenchFigure] = []
	for index: int in HOLDERS:
		crowd.append(BenchHumanoid.new())
		# The animation would only add noise.
		crowd[-1].process_mode = PROCESS_MODE_DISABLED
		add_child(crowd[-1])
	var rows: PackedStringArray = []
	for count: int in [10, 100, 1000]:
		while _enemies.size() < count:
			_add_enemy_in_range()
		await get_tree().physics_frame
		await get_tree().physics_frame
		rows.append(_compare_searches(crowd[0]))
		print("\nLock-on: a held lock among %d enemies, for one frame and its tick" % count)
		var by_node := "LockOnAimAssist, held among %d" % count
		var by_script := "Typed GDScript, held among %d" % count
		await compare(crowd, {by_node: _add_node, by_script: _add_script}, _miss)
		print_ratio(by_node, by_script)

	print("\nLock-on: µs for one try_lock(), median\n")
	print("| Enemies | LockOnAimAssist | Typed GDScript | Ratio (quartiles) |\n|---|---|---|---|")
	print("\n".join(rows))


func _compare_searches(figure: BenchFigure) -> String:
	var node := _add_node(figure)
	var peer := _add_script(figure)
	var node_times := PackedFloat64Array()
	var script_times := PackedFloat64Array()
	var ratios := PackedFloat64Array()
	for round_index: int in rounds:
		node_times.append(_time(node.try_lock))
		script_times.append(_time(peer.try_lock))
		ratios.append(node_times[-1] / script_times[-1])
	figure.remove_extras()
	var ratio := quartiles(ratios)
	var row := [_enemies.size(), quartiles(node_times)[1], quartiles(script_times)[1]]
	return "| %d | %.1f | %.1f | %.2f× (%.2f to %.2f) |" % (row + [ratio[1], ratio[0], ratio[2]])


func _time(search: Callable) -> float:
	var start := Time.get_ticks_usec()
	for index: int in CALLS:
		if search.call() == null:
			push_error("A search found no target.")
	return float(Time.get_ticks_usec() - start) / CALLS


func _add_node(figure: BenchFigure) -> LockOnAimAssist:
	var lock := LockOnAimAssist.new()
	lock.collision_mask = HURT
	lock.obstacle_mask = WALLS
	lock.process_mode = PROCESS_MODE_ALWAYS
	figure.add_extra(lock, figure)
	lock.lock_to(_enemies[0])
	return lock


func _add_script(figure: BenchFigure) -> ScriptLock:
	var lock := ScriptLock.new(HURT, WALLS)
	lock.process_mode = PROCESS_MODE_ALWAYS
	figure.add_extra(lock, figure)
	lock.target = _enemies[0]
	return lock


## The angle in degrees between the figure's lock and its target.
func _miss(figure: BenchFigure) -> float:
	var lock: Node3D = figure.get_child(-1)
	if lock.global_position == Vector3.ZERO:
		push_error("A lock holds nothing.")
	return rad_to_deg(lock.global_position.angle_to(_enemies[0].global_position))


## The first is straight ahead, and the rest are all round.
func _add_enemy_in_range() -> void:
	var yaw := _random.randf_range(-PI, PI) if _enemies else 0.0
	add_enemy(Vector3.FORWARD.rotated(Vector3.UP, yaw) * _random.randf_range(3.0, 19.0))
	_enemies.append(get_child(-1))
