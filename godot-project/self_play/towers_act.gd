extends Act
## Counts the towers' shells that strike a drone, with the lead off and on.

const SECONDS := 14.0
const MIN_SHOTS := 30
const MIN_SHARE_WITH_LEAD := 0.9
const MAX_SHARE_WITHOUT := 0.35

@export var towers: Array[Tower] = []

var _shots := 0
var _hits := 0
var _widest := 0.0
var _switches := 0


func play() -> void:
	seats.jump_to(0)
	for tower in towers:
		tower.lock_on.target_changed.connect(_on_target_changed)
	expect(await _count(false) <= MAX_SHARE_WITHOUT, "the drones are hit with no lead")
	expect(await _count(true) >= MIN_SHARE_WITH_LEAD, "the towers miss with the lead")

	var stop := rad_to_deg(towers[0].drive.max_yaw)
	print("Towers: %d changes of target; widest yaw %.1f° of %.0f°" % [_switches, _widest, stop])
	expect(_switches >= towers.size(), "the towers never picked another drone")
	expect(_widest <= stop + 0.01, "a gun turned into its blind arc")
	expect(_widest > stop - 5.0, "no drone was followed up to a blind arc")


## Returns the share of hits.
func _count(leading: bool) -> float:
	await switch_correction(leading)
	_shots = 0
	_hits = 0
	for tower in towers:
		tower.gun.fired.connect(_on_fired)
	await create_tween().tween_method(_sample.unbind(1), 0.0, 1.0, SECONDS).finished
	for tower in towers:
		tower.gun.fired.disconnect(_on_fired)
	await wait(1.5)

	var share := _hits / float(_shots)
	var switch := "on: " if leading else "off:"
	print("Lead %s %d of %d shells hit, %.0f%%" % [switch, _hits, _shots, share * 100.0])
	expect(_shots >= MIN_SHOTS, "the towers hardly fired")
	return share


func _sample() -> void:
	for tower in towers:
		var back := tower.global_basis.inverse() * tower.gun.muzzle.global_basis.z
		_widest = Extremes.largest([_widest, absf(rad_to_deg(atan2(back.x, back.z)))])


func _on_fired(shell: Shell) -> void:
	_shots += 1
	shell.target_hit.connect(func() -> void: _hits += 1)


func _on_target_changed(target: Node3D) -> void:
	if target:
		_switches += 1
