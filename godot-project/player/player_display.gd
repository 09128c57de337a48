extends Display
## The trooper's crosshair and readouts.

## The time on a drone is averaged over about this many seconds.
const MEMORY := 4.0

@export var player: Character
@export var stick_assist: StickAimAssist

var _hits := 0
var _on_drone := 0.0

@onready var _crosshair: Crosshair = $Crosshair


func update(hud: Hud) -> void:
	var weapons := player.weapons
	# The blocker is on the straight line, which a grenade does not take.
	var blocked := (
		weapons.gun is not Launcher and not weapons.corrector.get_muzzle_blocker().is_empty()
	)
	blocked = blocked or weapons.is_at_wall()
	_crosshair.blocked = blocked
	var view := get_viewport()
	var has_cursor := player.aim_ray.source == AimRay.SOURCE_CURSOR
	_crosshair.position = (
		view.get_mouse_position() if has_cursor else view.get_visible_rect().get_center()
	)
	var miss := player.miss_meter.miss
	# A gun that is lowered, by a clip or at a wall, does not aim, so the angle means nothing.
	var lowered := blocked or weapons.is_lowered()
	hud.show_miss(
		"Out of range" if is_nan(miss) else "The barrel misses by", NAN if lowered else miss
	)

	var on_drone := float(player.aim_ray.get_collider() is Drone)
	_on_drone = lerpf(_on_drone, on_drone, get_process_delta_time() / MEMORY)
	hud.readouts.show_switch("Stick assist", stick_assist.strength > 0.0)
	hud.readouts.show_value("Time on a drone", "%d%%" % roundi(_on_drone * 100.0))

	var ammo := "%s  %d" % [weapons.gun.name, weapons.gun.ammo]
	hud.readouts.show_value("Gun", "Reloading" if weapons.is_reloading() else ammo)
	hud.readouts.show_value("Hits", str(_hits))


func _on_target_hit() -> void:
	_hits += 1
	_crosshair.mark_hit()
