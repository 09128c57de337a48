extends Act
## Walks into the arena, works its controls, and measures every barrel while running about.

const MAX_MISS := 0.05
const MIN_LOOK_AT_MISS := 1.0

## Outside the gate, facing it.
@export var start: Node3D
@export var crowd: Crowd
@export var meter: CrowdMeter

var _worst := 0.0


func play() -> void:
	place_player(start)
	await switch_correction(true)
	expect(crowd.members.is_empty(), "the crowd is there before the player")
	await hold(1.2, [&"move_forward"])
	var size := crowd.members.size()
	expect(size == crowd.size, "walking in brought a crowd of %d" % size)
	await tap(&"more")
	await tap(&"fewer")
	await tap(&"fewer")
	expect(crowd.members.size() < size, "the slider did not thin the crowd")
	await tap(&"more")

	await tap(&"area_4")
	await tap(&"toggle_look_at")
	await _run_about("LookAtModifier3D", &"move_left")
	expect(_worst > MIN_LOOK_AT_MISS, "the switch to LookAtModifier3D changed nothing")
	await tap(&"toggle_look_at")
	await _run_about("AimCorrector", &"move_right")
	expect(_worst <= MAX_MISS, "a barrel in the crowd missed by %.3f°" % _worst)

	await tap(&"area_1")
	var left := crowd.find_children("*", "Skeleton3D", true, false).size()
	expect(left == 0 and not crowd.can_process(), "the crowd goes on without the player")


func _run_about(method: String, action: StringName) -> void:
	await wait(0.3)
	_worst = 0.0
	get_tree().process_frame.connect(_sample)
	await hold(0.6, [action])
	get_tree().process_frame.disconnect(_sample)
	var figures := [crowd.members.size(), method, rad_to_deg(meter.mean_miss), _worst]
	figures.append(meter.posing_msec)
	print("%d with %-16s miss mean %6.3f°, worst %6.3f°; posing takes %.1f ms" % figures)


func _sample() -> void:
	for member in crowd.members:
		_worst = Extremes.largest([_worst, rad_to_deg(member.get_miss())])
