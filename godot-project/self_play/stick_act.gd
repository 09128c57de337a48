extends Act
## Follows a drone as a person would, late and with an unsteady thumb, with the assist off and on.

const REACTION_SECONDS := 0.2
## Radians a second of turn for each radian that the crosshair was seen to be off.
const GAIN := 4.0
## Per second: how quickly a lasting error becomes a steady push.
const LEARNING := 1.0
## The thumb's wobble, as a share of the stick's travel.
const WOBBLE := 0.08
const MIN_IMPROVEMENT := 1.5

@export var start: Node3D
@export var drone: Drone
@export var stick_assist: StickAimAssist
## There and back for the drone, so that both rounds have as many turns.
@export var seconds := 8.2


func play() -> void:
	place_player(start)
	await switch_correction(true)
	await tap(&"toggle_stick_assist")
	var off := await _follow()
	await tap(&"toggle_stick_assist")
	var on := await _follow()
	print("Time on target: %d%% with the stick assist off, %d%% on" % [off * 100.0, on * 100.0])
	expect(on > off * MIN_IMPROVEMENT, "the stick assist did not help enough")

	var yaw := player.controls.yaw
	await wait(0.5)
	expect(absf(player.controls.yaw - yaw) < 0.01, "the view moved with both sticks at rest")


## Returns the share of the time for which the crosshair was on the drone.
func _follow() -> float:
	await track(drone, 0.5)
	var delta := get_process_delta_time()
	var seen: Array[Vector2] = []
	seen.resize(roundi(REACTION_SECONDS / delta))
	var frames := roundi(seconds / delta)
	var frames_on_target := 0
	var steady := Vector2.ZERO
	for frame in frames:
		seen.push_front(player.get_turn_to(drone.global_position))
		var error: Vector2 = seen.pop_back()
		var wobble := Vector2(sin(frame * delta * 7.0), sin(frame * delta * 11.0)) * WOBBLE
		steady += error * LEARNING * delta
		_push_look_stick((error + steady) * GAIN / _get_stick_speed() + wobble)
		await get_tree().process_frame
		frames_on_target += int(player.aim_ray.get_collider() == drone)
	_push_look_stick(Vector2.ZERO)
	return float(frames_on_target) / frames
