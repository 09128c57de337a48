extends BenchSuite
## How the cost of a call grows with ten times the enemies. Every enemy is near the crosshair, and
## has a body that blocks sight.

var _random := RandomNumberGenerator.new()


func run() -> void:
	_random.seed = 4
	var many := _add_fight(400, Vector3.ZERO)
	var few := _add_fight(40, Vector3.RIGHT * 200.0)
	await settle_physics()
	print("\nGrowth: µs for one call, median\n")
	print("| Call | Among 400 enemies | Among 40 | Ratio (quartiles) |\n|---|---|---|---|")
	for method: String in many:
		print("| %s | %s |" % [method, compare_calls(many[method], few[method], 4)])


## A player at `place`, with `count` enemies ahead. Returns its calls, by their names.
func _add_fight(count: int, place: Vector3) -> Dictionary[String, Callable]:
	for index: int in count:
		var aside := Vector2(_random.randf_range(-0.08, 0.08), _random.randf_range(-0.08, 0.08))
		add_enemy(place + Vector3(aside.x, aside.y, -1) * _random.randf_range(10.0, 45.0))
	var player := CharacterBody3D.new()
	player.position = place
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
	return {
		"adjust_look()": _look.bind(stick),
		"try_retarget_character()": melee.try_retarget_character.bind(player, attack),
	}


func _look(stick: StickAimAssist) -> Node3D:
	stick.adjust_look(Vector2(0.002, 0), Vector2.UP, 1.0 / 60.0)
	return stick.get_target()
