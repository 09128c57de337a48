extends Control
## A broken ring, for a second reticle.

@export var radius := 26.0
@export var color := Color("ffd166")


func _draw() -> void:
	for i in 4:
		var from := i * PI / 2.0 + 0.3
		var to := from + PI / 2.0 - 0.6
		draw_arc(Vector2.ZERO, radius, from, to, 8, Crosshair.OUTLINE, 3.5, true)
		draw_arc(Vector2.ZERO, radius, from, to, 8, color, 1.5, true)
