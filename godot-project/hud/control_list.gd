class_name ControlList
extends GridContainer
## The list of controls: what each does, its key, and its gamepad button.


func _ready() -> void:
	add_row("Run", "W A S D", "Left stick")
	add_row("Look", "Mouse", "Right stick")
	add_row("Fire", "Click", "RT")
	add_row("Reload", "R", "X")
	add_row("Swap gun", "Q", "Y")
	add_row("Correction", "C", "LB")
	add_row("Debug lines", "V", "RB")
	add_row("Free mouse", "Esc", "")


func add_row(what: String, key: String, button: String) -> void:
	_add_cell(what, &"Label")
	_add_cell(key, &"Key")
	_add_cell(button, &"Caption")


func _add_cell(text: String, style: StringName) -> void:
	var label := Label.new()
	label.text = text
	label.theme_type_variation = style
	add_child(label)
