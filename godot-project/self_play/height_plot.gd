class_name HeightPlot
extends Control
## Plots a HeightLog over its own rectangle. The title and the axes' labels go around that.

const INK := Color("1b2335")
const GRID := Color("dde1e8")
const PELVIS := Color("d9641e")
const TORSO := Color("1d8585")

@export var title := ""
## Seconds (x) and metres (y).
@export var limits := Rect2(0.0, 4.0, 4.5, 1.6)
@export var tick := Vector2(0.5, 0.2)

var heights: HeightLog:
	set(value):
		heights = value
		queue_redraw()


func _draw() -> void:
	if heights:
		_write(title, Vector2(size.x / 2.0, -20.0), INK, 20)
		_draw_axes()
		_draw_curve("Pelvis", heights.pelvis, PELVIS)
		_draw_curve("Torso", heights.torso, TORSO)


func _draw_axes() -> void:
	for i in roundi(limits.size.x / tick.x) + 1:
		var value := limits.position + Vector2(i * tick.x, 0.0)
		var at := _to_pixels(value)
		draw_line(at, Vector2(at.x, 0.0), GRID if i else INK)
		_write("%.1f" % value.x, at + Vector2(0.0, 22.0))
	for i in roundi(limits.size.y / tick.y) + 1:
		var value := limits.position + Vector2(0.0, i * tick.y)
		var at := _to_pixels(value)
		draw_line(at, Vector2(size.x, at.y), GRID if i else INK)
		_write("%.1f" % value.y, at + Vector2(-22.0, 5.0))
	_write("Time (s)", Vector2(size.x / 2.0, size.y + 50.0))
	draw_set_transform(Vector2(-52.0, size.y / 2.0), -PI / 2.0)
	_write("Height above the ground (m)", Vector2.ZERO)
	draw_set_transform(Vector2.ZERO)


func _draw_curve(bone: String, points: PackedVector2Array, color: Color) -> void:
	var line := PackedVector2Array()
	var top := size.y
	for point in points:
		line.append(_to_pixels(point))
		top = minf(top, line[-1].y)
	draw_polyline(line, color, 2.5, true)
	var label := "%s: moves by %.1f mm" % [bone, HeightLog.get_spread(points) * 1000.0]
	_write(label, Vector2(size.x / 2.0, top - 14.0), color, 18)


func _to_pixels(value: Vector2) -> Vector2:
	var share := (value - limits.position) / limits.size
	return Vector2(share.x, 1.0 - share.y) * size


## Centred on `at`.
func _write(text: String, at: Vector2, color := INK, font_size := 16) -> void:
	var from := at - Vector2(size.x / 2.0, 0.0)
	var font := get_theme_default_font()
	draw_string(font, from, text, HORIZONTAL_ALIGNMENT_CENTER, size.x, font_size, color)
