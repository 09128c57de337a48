class_name Hud
extends CanvasLayer
## Shows the player's state. Any area can add to `readouts` and `control_list`.

const GOOD := Color("6fe3c1")
const BAD := Color("ff7a5c")
const SMALL_MISS := deg_to_rad(0.5)

@export var player: Character

var _hits := 0

@onready var readouts: Readouts = %Readouts
@onready var control_list: ControlList = %ControlList
@onready var _crosshair: Crosshair = %Crosshair
@onready var _miss: Label = %Miss


func _ready() -> void:
	player.weapons.target_hit.connect(_on_target_hit)


func _process(_delta: float) -> void:
	var weapons := player.weapons
	var blocked := not weapons.corrector.get_muzzle_blocker().is_empty()
	var miss := player.miss_meter.miss
	_crosshair.blocked = blocked
	# A barrel that pokes through a wall has the aim point behind it, so the angle means nothing.
	_miss.text = "—" if blocked else "%.2f°" % rad_to_deg(miss)
	_miss.modulate = GOOD if miss < SMALL_MISS and not blocked else BAD

	var corrected: bool = Boresight.correction_enabled
	var ammo := "%s  %d" % [weapons.gun.name, weapons.gun.ammo]
	readouts.show_value("Correction", "ON" if corrected else "OFF", GOOD if corrected else BAD)
	readouts.show_value("Gun", "Reloading" if weapons.is_reloading() else ammo)
	readouts.show_value("Hits", str(_hits))


func _on_target_hit() -> void:
	_hits += 1
	_crosshair.mark_hit()
