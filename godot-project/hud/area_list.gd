class_name AreaList
extends HBoxContainer
## The areas and their number keys, with the player's own lit up.


func add_area(area: String) -> void:
	var label := Label.new()
	label.name = area
	label.text = "%d  %s" % [get_child_count() + 1, area]
	add_child(label)


func light_up(area: String) -> void:
	for label: Label in get_children():
		label.theme_type_variation = &"Key" if label.name == area else &"Caption"
