class_name ControlList
extends GridContainer
## The list of controls: what each does, its key, and its gamepad button.

const COLUMN_STYLES: Array[StringName] = [&"Label", &"Key", &"Caption"]
## The controls that work in every seat.
const SHARED_ROWS: PackedStringArray = [
	"Next area | Tab | Back",
	"Correction | C | LB",
	"Debug lines | V | RB",
	"Host or join | M | Start",
	"Hide help | H | R3",
	"Free mouse | Esc | ",
]


func show_rows(rows: PackedStringArray) -> void:
	for cell in get_children():
		cell.free()
	for row in rows + SHARED_ROWS:
		for column in columns:
			var cell := Label.new()
			cell.text = row.get_slice(" | ", column)
			cell.theme_type_variation = COLUMN_STYLES[column]
			add_child(cell)
