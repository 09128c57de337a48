class_name Crosshair
extends Control
## Four ticks. They flash on a hit, and turn into a red cross while the muzzle is blocked.

const BLOCKED := Color("ff5a45")
const HIT := Color("ffd166")
const OUTLINE := Color(0.1, 0.12, 0.18, 0.7)

var blocked := false

var _hit_glow := 0.0

@onready var _warning: Label = $Warning


func _process(delta: float) -> void:
	_hit_glow = move_toward(_hit_glow, 0.0, delta * 5.0)
	_warning.visible = blocked
	queue_redraw()


func _draw() -> void:
	if blocked:
		_draw_ticks(PI / 4.0, 0.0, 13.0, BLOCKED)
	else:
		_draw_ticks(0.0, 7.0, 15.0, Color.WHITE)
	_draw_ticks(PI / 4.0, 13.0, 23.0, Color(HIT, _hit_glow))


func mark_hit() -> void:
	_hit_glow = 1.0


func _draw_ticks(angle: float, inner: float, outer: float, color: Color) -> void:
	for i in 4:
		var way := Vector2.from_angle(angle + i * PI / 2.0)
		draw_line(
			way * (inner - 1.0), way * (outer + 1.0), Color(OUTLINE, OUTLINE.a * color.a), 4.0
		)
		draw_line(way * inner, way * outer, color, 2.0)
