extends BenchSuite
## How the cost grows with ten times the enemies, and with ten times the characters spawned at once.

const SPAWN_ROUNDS := 3
const SPAWN_FRAMES := 3

var _random := RandomNumberGenerator.new()


func run() -> void:
	print("\n| Growth | Few | Ten times as many | Ratio |\n|---|---|---|---|")
	await _time_spawns()
	await _time_assists()


func _time_spawns() -> void:
	var adders: Dictionary[String, Callable] = {
		"AimCorrector": _add_corrector, "LookAtModifier3D": _add_look_at
	}
	for variant: String in adders:
		var medians := PackedFloat64Array()
		for count: int in [1000, 10000]:
			var times := PackedFloat64Array()
			for round_index: int in SPAWN_ROUNDS:
				times.append(await _time_first_frames(count, adders[variant]))
			medians.append(quartiles(times)[1])
		_print_row("First frames of 1,000 spawns with %s, ms" % variant, medians)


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
	for index: int in SPAWN_FRAMES:
		await get_tree().process_frame
	var time := (Time.get_ticks_usec() - start) / 1000.0
	level.free()
	return time


func _add_corrector(figure: BenchHumanoid) -> void:
	var corrector := figure.add_corrector(figure.target)
	corrector.bones = []
	corrector.skip_when_unseen = false


func _add_look_at(figure: BenchHumanoid) -> void:
	var look_at_modifier := LookAtModifier3D.new()
	figure.skeleton.add_child(look_at_modifier)
	look_at_modifier.bone_name = "Chest"
	look_at_modifier.target_node = figure.target.get_path()


## Every enemy is near the crosshair, and has a body that blocks sight.
func _time_assists() -> void:
	var player := CharacterBody3D.new()
	var eyes := AimRay.new()
	add_child(player)
	player.add_child(eyes)
	var stick := StickAimAssist.new()
	stick.aim_node = eyes.get_path()
	stick.collision_mask = HURT
	player.add_child(stick)
	var melee := AttackAimAssist.new()
	melee.collision_mask = HURT
	player.add_child(melee)
	var volume := SphereShape3D.new()
	volume.radius = 50.0
	var attack := AimAssistParameters.new()
	attack.shape = volume
	# The turn is left for later ticks, so every call sees the same view.
	attack.turn_time = 1.0

	var looks := PackedFloat64Array()
	var attacks := PackedFloat64Array()
	_random.seed = 4
	for added: int in [50, 450]:
		for index: int in added:
			var aside := Vector2(_random.randf_range(-0.08, 0.08), _random.randf_range(-0.08, 0.08))
			add_enemy(Vector3(aside.x, aside.y, -1) * _random.randf_range(10.0, 45.0))
		await get_tree().physics_frame
		await get_tree().physics_frame
		looks.append(_time(stick.adjust_look.bind(Vector2(0.002, 0), Vector2.UP, 1.0 / 60.0)))
		attacks.append(_time(melee.try_retarget_character.bind(player, attack)))
		if stick.get_target() == null or melee.get_target() == null:
			push_error("A call found no target.")
		melee.cancel()
	_print_row("adjust_look() among 50 enemies with bodies, µs", looks)
	_print_row("try_retarget_character() among 50 enemies with bodies, µs", attacks)


func _time(work: Callable) -> float:
	var times := PackedFloat64Array()
	for round_index: int in ROUNDS:
		var start := Time.get_ticks_usec()
		work.call()
		times.append(Time.get_ticks_usec() - start)
	return quartiles(times)[1]


func _print_row(title: String, costs: PackedFloat64Array) -> void:
	print("| %s | %.0f | %.0f | %.1f× |" % [title, costs[0], costs[1], costs[1] / costs[0]])
