extends TankAct
## Drives the tank over the mounds and fires at a target, with the stabilizer off and on.

const SECONDS := 7.0
const MAX_WANDER := 0.1
const MIN_FREE_WANDER := 1.0
const MIN_TILT := 4.0

var _wander := 0.0
var _tilt := 0.0
var _shots := 0
var _hits := 0


func play() -> void:
	tank.gun.fired.connect(_on_fired)
	await _ride(false)
	expect(_wander >= MIN_FREE_WANDER, "the free gun does not ride the hull")
	await _ride(true)
	expect(_wander <= MAX_WANDER, "the stabilized gun wandered by %.3f°" % _wander)
	expect(_shots >= 5 and _hits == _shots, "the stabilized gun missed, or did not fire")
	tank.gun.fired.disconnect(_on_fired)
	_check_reticle()

	await hold(1.0, [&"move_forward"])
	Input.action_press(&"move_forward")
	await tap(&"use")
	Input.action_release(&"move_forward")
	await wait(1.5)
	expect(seats.is_on_foot(), "the trooper did not get out")
	expect(tank.linear_velocity.length() < 0.1, "the empty tank drives on")
	await tap(&"use")
	expect(seats.current == tank.get_node(^"Seat"), "the trooper could not get back in")


func _ride(stabilized: bool) -> void:
	await board(stabilized)
	_wander = 0.0
	_tilt = 0.0
	_shots = 0
	_hits = 0
	# A tween runs after every `_process`, and so sees the gun as it is drawn.
	create_tween().tween_method(_sample.unbind(1), 0.0, 1.0, SECONDS)
	await track(target, SECONDS - 1.0, [&"move_forward", &"fire"])
	await track(target, 1.0, [&"move_forward", &"move_right"])
	await track(target, 1.5)
	var line := "Stabilizer %s hull tilts %.1f°, gun wanders %.3f°; %d of %d shells hit"
	print(line % ["on: " if stabilized else "off:", _tilt, _wander, _hits, _shots])
	expect(_tilt >= MIN_TILT, "the ground was not rough")


## The ring must lie on the cross once the gun has settled.
func _check_reticle() -> void:
	var ring: Control = hud.display.get_node(^"BarrelReticle")
	var gap := ring.position.distance_to(get_viewport().get_visible_rect().get_center())
	expect(ring.visible and gap < 2.0, "the ring is %.1f pixels from the cross" % gap)


func _sample() -> void:
	var muzzle := tank.gun.muzzle.global_transform
	var launch := _find_launch(tank.sight.get_aim_point() - muzzle.origin)
	_wander = Extremes.largest([_wander, rad_to_deg(launch.angle_to(-muzzle.basis.z))])
	_tilt = Extremes.largest([_tilt, rad_to_deg(tank.global_basis.y.angle_to(Vector3.UP))])


## The direction in which a shell must leave to go `way`, by the schoolbook's formula.
func _find_launch(way: Vector3) -> Vector3:
	var level := way.slide(Vector3.UP)
	var gravity := tank.get_gravity().length()
	var square := tank.drive.projectile_speed ** 2.0
	var drop := gravity * (gravity * level.length_squared() + 2.0 * way.y * square)
	return level * gravity + Vector3.UP * (square - sqrt(square * square - drop))


func _on_fired(shell: Shell) -> void:
	_shots += 1
	shell.target_hit.connect(func() -> void: _hits += 1)
