extends Act
## Turns on the spot and then on the run, with the correction off and on, and watches the hips.

const MAX_MISS := 0.05

@export var start: Node3D
## High in the open sky. A jump in the aim point's depth is eased, and would count as a miss.
@export var sky: Node3D

var _hips_yaw := NAN
var _worst_step := 0.0
var _worst_miss := 0.0


func play() -> void:
	var off := await _measure(false)
	var on := await _measure(true)
	expect(off > 40.0, "with no correction the model does not snap")
	expect(on < off / 3.0, "the model is not plainly smoother")
	expect(_worst_miss <= MAX_MISS, "the barrel missed by %.3f° in a turn" % _worst_miss)
	await _turn_in_place()


func _measure(corrected: bool) -> float:
	place_player(start)
	await switch_correction(corrected)
	await track(sky, 1.5)
	_hips_yaw = NAN
	_worst_step = 0.0
	_worst_miss = 0.0
	player.miss_meter.skeleton.skeleton_updated.connect(_sample)
	await hold(1.5, [&"look_left"])
	await wait(1.0)
	await hold(2.0, [&"look_right", &"move_forward"])
	await wait(1.0)
	player.miss_meter.skeleton.skeleton_updated.disconnect(_sample)
	print(
		(
			"Correction %s the model's worst step in a frame is %5.2f°; worst miss %.3f°"
			% ["on: " if corrected else "off:", _worst_step, _worst_miss]
		)
	)
	return _worst_step


## After one snap, only the stepping clip can bring a standing model round.
func _turn_in_place() -> void:
	place_player(start)
	await wait(0.2)
	await hold(0.25, [&"look_left"])
	var behind := rad_to_deg(player.root_offset.get_rotation_offset())
	await wait(1.0)
	var left := rad_to_deg(player.root_offset.get_rotation_offset())
	print("Turn in place: the model is %.1f° from the body, and then %.1f°" % [behind, left])
	expect(behind < -20.0, "the standing model did not stay behind")
	expect(absf(left) < 2.0, "the standing model did not step round")


func _sample() -> void:
	var skeleton := player.miss_meter.skeleton
	var hips := (
		skeleton.global_basis * skeleton.get_bone_global_pose(skeleton.find_bone("Hips")).basis
	)
	var yaw := atan2(hips.z.x, hips.z.z)
	if not is_nan(_hips_yaw):
		_worst_step = Extremes.largest(
			[_worst_step, rad_to_deg(absf(angle_difference(_hips_yaw, yaw)))]
		)
	_hips_yaw = yaw
	_worst_miss = Extremes.largest([_worst_miss, rad_to_deg(player.miss_meter.miss)])
