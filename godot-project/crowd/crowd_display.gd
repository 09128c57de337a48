extends Display
## The crowd's miss and cost, the slider for its size, and the switch to LookAtModifier3D.

@export var crowd: Crowd
@export var meter: CrowdMeter

@onready var _slider: HSlider = %Slider
@onready var _size: Label = %Size
@onready var _look_at: CheckButton = %LookAt


func _ready() -> void:
	_slider.value = crowd.size


func _unhandled_input(event: InputEvent) -> void:
	if not visible:
		return
	if event.is_action_pressed(&"more", true):
		_slider.value += _slider.step
	elif event.is_action_pressed(&"fewer", true):
		_slider.value -= _slider.step
	elif event.is_action_pressed(&"toggle_look_at"):
		_look_at.button_pressed = not _look_at.button_pressed


func update(hud: Hud) -> void:
	_size.text = "%d characters" % crowd.members.size()
	hud.show_miss("Their barrels miss by", meter.mean_miss)
	hud.readouts.show_value("Aim", "LookAtModifier3D" if crowd.uses_look_at else "AimCorrector")
	hud.readouts.show_value("Frame time", "%.1f ms" % meter.frame_msec)
	hud.readouts.show_value("Of that, posing", "%.1f ms" % meter.posing_msec)


func _on_slider_value_changed(value: float) -> void:
	crowd.size = roundi(value)


func _on_look_at_toggled(on: bool) -> void:
	crowd.uses_look_at = on
