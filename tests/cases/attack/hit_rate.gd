extends TestCase
## How many attacks land, by the real overlap of a narrow hit box and a hurtbox.
##
## Each attack has a lane of its own, and a hundred run side by side.

const ATTACKS := 1000
const LANES := 100
const ATTACK := {"reach": 1.2, "max_lunge": 2.0, "hit_time": 0.2, "slide_speed": 4.0}
const TICKS := 12


func test_a_lunge_lands_nearly_every_attack():
	Props.box(self, Vector3.DOWN * 0.5, Vector3(400, 1, 400))
	var rates = {}
	for way in ["no assist", "turn and slide", "turn and lunge"]:
		var random = RandomNumberGenerator.new()
		random.seed = 13
		var hits = 0
		for batch in ATTACKS / LANES:
			hits += await _run_batch(way, random)
		rates[way] = 100.0 * hits / ATTACKS
	check_at_least(rates["turn and lunge"], 99.0, "% landed with turn and lunge")
	check_at_least(rates["turn and slide"], rates["no assist"] + 10, "% landed with turn and slide")
	check_at_most(rates["no assist"], 50.0, "% landed with no assist")


func _run_batch(way, random):
	var stage = add(Node3D.new())
	var lanes = range(LANES).map(func(index): return _add_lane(stage, index, way, random))
	await frames(3)
	await get_tree().physics_frame
	for lane in lanes:
		if way != "no assist":
			lane.fighter.attack()
		if way == "turn and slide":
			lane.fighter.assist.try_slide_forward(lane.fighter, lane.fighter, Vector2.UP)
	for tick in TICKS:
		for lane in lanes:
			lane.dummy.position += lane.velocity / 60
		await get_tree().physics_frame
	# All stand still until the physics step has seen where the blow fell.
	for lane in lanes:
		lane.fighter.set_physics_process(false)
	await frames(4)
	var hits = lanes.filter(func(lane): return lane.hit_box.overlaps_area(lane.dummy)).size()
	stage.free()
	# Threaded Jolt can log an error if new colliders are made while it is still freeing these.
	await frames(1)
	return hits


## The character faces the one of eight directions that is nearest to its target.
func _add_lane(stage, index, way, random):
	var origin = Vector3(index % 10 - 5, 0, index / 10 - 5) * 20
	var start = Vector3.ZERO
	var velocity = Vector3.ZERO
	while start.length() < 0.9:
		var at_blow = (
			Vector3.FORWARD.rotated(Vector3.UP, random.randf() * TAU)
			* (random.randf_range(0.6, 3.2) + 0.3)
		)
		velocity = Vector3.FORWARD.rotated(Vector3.UP, random.randf() * TAU) * random.randf() * 3
		start = at_blow - velocity * ATTACK.hit_time
	var facing = Basis(Vector3.UP, snappedf(atan2(-start.x, -start.z), TAU / 8))
	var attack = ATTACK if way == "turn and lunge" else ATTACK.merged({"max_lunge": 0.0}, true)
	var fighter = Fighter.new(stage, attack, Transform3D(facing, origin))
	fighter.gravity = 20.0
	var hit_box = Props.box(
		fighter, Fighter.CENTER + Vector3.FORWARD * 0.65, Vector3(0.3, 0.3, 1.3), Area3D.new()
	)
	hit_box.collision_layer = 0
	hit_box.collision_mask = Fighter.HURT
	var ball = SphereShape3D.new()
	ball.radius = 0.3
	var dummy = Fighter.hurtbox(stage, origin + start + Fighter.CENTER, ball)
	return {"fighter": fighter, "dummy": dummy, "velocity": velocity, "hit_box": hit_box}
