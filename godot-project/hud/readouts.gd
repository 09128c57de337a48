class_name Readouts
extends GridContainer
## Rows of a title and a value. A row appears the first time that its title is used.

var _values: Dictionary[String, Label] = {}


func show_value(title: String, text: String, color := Color.WHITE) -> void:
	if title not in _values:
		_add_row(title)
	_values[title].text = text
	_values[title].modulate = color


func show_switch(title: String, on: bool) -> void:
	show_value(title, "ON" if on else "OFF", Hud.GOOD if on else Hud.BAD)


func clear() -> void:
	_values.clear()
	for cell in get_children():
		cell.free()


func _add_row(title: String) -> void:
	var caption := Label.new()
	caption.text = title
	caption.theme_type_variation = &"Caption"
	caption.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(caption)
	_values[title] = Label.new()
	_values[title].horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	add_child(_values[title])
