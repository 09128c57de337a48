extends Act
## Aims up at the sky, and there swaps guns and reloads.

const PITCH := deg_to_rad(45.0)
const MAX_MISS := deg_to_rad(0.05)
const MAX_GRIP_GAP := 0.005
## In degrees. The chest gives up its share of the correction for a clip that is 14° off.
const MAX_DRIFT := 10.0
const MAX_SWAP_SECONDS := 0.5

@export var start: Node3D

var _chest := Basis.IDENTITY
var _head := Basis.IDENTITY


func play() -> void:
	place_player(start)
	player.miss_meter.skeleton.skeleton_updated.connect(_read_bones)
	await _raise()
	await _swap()
	await _reload()
	player.miss_meter.skeleton.skeleton_updated.disconnect(_read_bones)
	player.controls.pitch = 0.0


func _raise() -> void:
	player.controls.pitch = 0.0
	await wait(1.5)
	var level: Array[Basis] = [_chest, _head]
	player.controls.pitch = PITCH
	await wait(1.5)
	var chest := _degrees_between(level[0], _chest)
	var head := _degrees_between(level[1], _head)
	var text := "Aiming up %.0f° turns the chest by %.1f° and the head by %.1f°; miss %.3f°"
	print(text % [rad_to_deg(PITCH), chest, head, rad_to_deg(player.miss_meter.miss)])
	expect(_is_aimed(), "the raised gun is not aimed with both hands")
	expect(chest < rad_to_deg(PITCH) * 0.75, "the arms take no share of the pitch")
	expect(head > chest + 5.0, "the head does not follow the aim")


func _swap() -> void:
	var old := player.weapons.gun
	await draw_gun(&"Sidearm")
	var seconds := 0.0
	var timer := get_tree().create_timer(2.0)
	while timer.time_left > 0.0:
		if not _is_aimed():
			seconds = 2.0 - timer.time_left
		await get_tree().process_frame
	print("A new gun is aimed, with both hands, %.2f s after it is instanced" % seconds)
	expect(not is_instance_valid(old), "the old gun was not freed")
	expect(seconds <= MAX_SWAP_SECONDS, "the new gun was slow to be aimed")
	await draw_gun(&"Rifle")
	await wait(1.5)


func _reload() -> void:
	var meter := player.miss_meter
	await hold(0.1, [&"fire"])
	await wait(0.5)
	var aiming := _pitch_of(_chest)
	var drift := 0.0
	var swing := 0.0
	var gap := 0.0
	await tap(&"reload")
	while player.weapons.is_reloading():
		drift = Extremes.largest([drift, absf(_pitch_of(_chest) - aiming)])
		swing = Extremes.largest([swing, rad_to_deg(meter.miss)])
		gap = Extremes.largest([gap, meter.grip_gap])
		await get_tree().process_frame
	var text := "Reload: the chest keeps its pitch within %.1f°; the gun swings %.0f°, the hand %.2f m"
	print(text % [drift, swing, gap])
	expect(drift <= MAX_DRIFT, "the chest left the aim in a reload")
	expect(swing > 20.0 and gap > 0.2, "the reload did not play as it is animated")
	await wait(1.5)
	expect(_is_aimed(), "the gun is not aimed with both hands after a reload")


func _is_aimed() -> bool:
	return player.miss_meter.miss <= MAX_MISS and player.miss_meter.grip_gap <= MAX_GRIP_GAP


func _read_bones() -> void:
	var skeleton := player.miss_meter.skeleton
	_chest = skeleton.get_bone_global_pose(skeleton.find_bone("UpperChest")).basis
	_head = skeleton.get_bone_global_pose(skeleton.find_bone("Head")).basis


## How far a bone leans back, in degrees.
func _pitch_of(bone: Basis) -> float:
	return rad_to_deg(atan2(-bone.y.z, bone.y.y))


func _degrees_between(from: Basis, to: Basis) -> float:
	return rad_to_deg(from.get_rotation_quaternion().angle_to(to.get_rotation_quaternion()))
