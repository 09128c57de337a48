extends BenchSuite
## A held lock, a search and a switch, among 10 to 1,000 enemies in range, beside typed
## GDScript.

const HOLDERS := 100
## Even, so that each round switches right as often as left.
const CALLS := 6
## The physics layer of walls.
const WALLS := 4

var _random := RandomNumberGenerator.new()
var _enemies: Array[Node3D] = []
var _side := Vector2.LEFT
## The rows of each call's table.
var _rows: Dictionary[String, String] = {"try_lock()": "", "switch_target()": ""}


func run() -> void:
	rounds = 31
	_random.seed = 4
	var crowd: Array[BenchFigure] = []
	for index: int in HOLDERS:
		crowd.append(BenchHumanoid.new())
		# The animation would only add noise.
		crowd[-1].process_mode = PROCESS_MODE_DISABLED
		add_child(crowd[-1])
	for count: int in [10, 100, 1000]:
		while _enemies.size() < count:
			_add_enemy_in_range()
		await settle_physics()
		_compare_searches(crowd[0])
		print("\nLock-on: a held lock among %d enemies, for one frame and its tick" % count)
		var by_node := "LockOnAimAssist, held among %d" % count
		var by_script := "Typed GDScript, held among %d" % count
		await compare(crowd, {by_node: _add_node, by_script: _add_script}, _miss)
		print_ratio(by_node, by_script)

	for method: String in _rows:
		print("\nLock-on: µs for one %s, median\n" % method)
		print("| Enemies | LockOnAimAssist | Typed GDScript | Ratio (quartiles) |")
		print("|---|---|---|---|", _rows[method])


func _compare_searches(figure: BenchFigure) -> void:
	var node := _add_node(figure)
	var peer := _add_script(figure)
	_add_row("try_lock()", node.try_lock, peer.try_lock)
	_add_row("switch_target()", _flick.bind(node.switch_target), _flick.bind(peer.switch_target))
	figure.remove_extras()


func _add_row(method: String, by_node: Callable, by_script: Callable) -> void:
	var count := _enemies.size()
	var title := "%s, %d targets / typed GDScript" % [method, count]
	_rows[method] += "\n| %d | %s |" % [count, compare_calls(by_node, by_script, CALLS, title)]


## Right and left by turns.
func _flick(switch_target: Callable) -> Node3D:
	_side = -_side
	return switch_target.call(_side)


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
