extends Display
## The trooper's crosshair, readouts and controls.

@export var player: Character

var _hits := 0

@onready var _crosshair: Crosshair = $Crosshair


func update(hud: Hud) -> void:
	var weapons := player.weapons
	var blocked := not weapons.corrector.get_muzzle_blocker().is_empty()
	_crosshair.blocked = blocked
	# A barrel that pokes through a wall has the aim point behind it, so the angle means nothing.
	hud.show_miss("The barrel misses by", NAN if blocked else player.miss_meter.miss)

	var ammo := "%s  %d" % [weapons.gun.name, weapons.gun.ammo]
	hud.readouts.show_value("Gun", "Reloading" if weapons.is_reloading() else ammo)
	hud.readouts.show_value("Hits", str(_hits))


func _on_target_hit() -> void:
	_hits += 1
	_crosshair.mark_hit()
