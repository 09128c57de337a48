class_name Hud
extends CanvasLayer
## The panels that every seat shares. The seat's Display fills them in.

const GOOD := Color("6fe3c1")
const BAD := Color("ff7a5c")
const SMALL_MISS := deg_to_rad(0.5)
## The headline while there is nothing to measure.
const NOTHING := "—"

var display: Display

@onready var panels: Control = $Screen
@onready var readouts: Readouts = %Readouts
@onready var areas: AreaList = %Areas
@onready var _hint: Label = %Hint
@onready var _help: Control = $Screen/Help
@onready var _control_list: ControlList = %ControlList
@onready var _title: Label = %Title
@onready var _miss: Label = %Miss
@onready var _prompt: Label = %Prompt


func _process(_delta: float) -> void:
	display.visible = visible
	readouts.show_switch("Correction", Boresight.correction_enabled)
	display.update(self)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_help"):
		_help.visible = not _help.visible
		_hint.visible = _help.visible


func switch_to(next: Display) -> void:
	if display:
		display.hide()
	display = next
	display.visible = visible
	readouts.clear()
	areas.light_up(display.area)
	_hint.text = display.hint
	_control_list.show_rows(display.controls)


## `miss` is in radians, or NAN while there is nothing to measure.
func show_miss(title: String, miss: float) -> void:
	show_headline(title, NOTHING if is_nan(miss) else "%.2f°" % rad_to_deg(miss), miss < SMALL_MISS)


## Fills in the big figure.
func show_headline(title: String, text: String, good: bool) -> void:
	_title.text = title
	_miss.text = text
	_miss.modulate = Color.WHITE if text == NOTHING else GOOD if good else BAD


## Says what the `use` action would do.
func show_prompt(text: String) -> void:
	_prompt.text = text + ":  E  or  gamepad A" if text else ""
