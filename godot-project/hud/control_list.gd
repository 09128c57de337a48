class_name ControlList
extends GridContainer
## The list of controls: what each does, its key, and its gamepad button.


func clear() -> void:
	for cell in get_children():
		cell.free()


## The controls that work in every seat.
func add_shared_rows() -> void:
	add_row("Range, walker, melee", "1, 2, 3", "Back")
	add_row("Correction", "C", "LB")
	add_row("Debug lines", "V", "RB")
	add_row("Host or join", "M", "Start")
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
