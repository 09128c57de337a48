extends Display
## The walker's two reticles and its readouts.

@export var walker: Walker

@onready var _crosshair: Crosshair = $Crosshair
@onready var _range: Label = $Crosshair/Range
@onready var _torso_reticle: Control = $TorsoReticle


func update(hud: Hud) -> void:
	var stabilizer := walker.stabilizer
	hud.show_miss("The barrels miss by", walker.meter.miss)
	hud.readouts.show_switch("Stabilization", stabilizer.stabilization > 0.0)
	hud.readouts.show_switch("Aim lock", stabilizer.aim_lock_enabled)
	hud.readouts.show_value("Torso", "%d°" % roundi(rad_to_deg(stabilizer.get_torso_yaw())))
	hud.readouts.show_value("Hits", str(walker.cannons.hits))
	_range.text = "%d m" % roundi(stabilizer.get_convergence_distance())
	_range.modulate = Hud.GOOD if stabilizer.is_aim_locked() else Color.WHITE


# The camera moves with the pose, after every `_process`. Placed there, the reticles would shake.
func _on_meter_measured() -> void:
	if visible:
		_place(_crosshair, walker.stabilizer.get_aim_point())
		_place(_torso_reticle, walker.stabilizer.get_torso_aim_point())


func _place(reticle: Control, point: Vector3) -> void:
	var camera := get_viewport().get_camera_3d()
	reticle.visible = camera.is_position_in_frustum(point)
	if reticle.visible:
		reticle.position = camera.unproject_position(point)
