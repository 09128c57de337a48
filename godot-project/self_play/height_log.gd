class_name HeightLog
extends RefCounted
## The heights of a walker's pelvis and torso bones. Each point is seconds (x) and metres (y).

var pelvis := PackedVector2Array()
var torso := PackedVector2Array()

var _walker: Walker


## Metres from the lowest point to the highest.
static func get_spread(points: PackedVector2Array) -> float:
	var heights: Array[float] = []
	for point in points:
		heights.append(point.y)
	return Extremes.largest(heights) - Extremes.smallest(heights)


func _init(walker: Walker) -> void:
	_walker = walker


func record(seconds: float) -> void:
	var time := 0.0
	while time <= seconds + 0.001:
		await _walker.get_tree().process_frame
		pelvis.append(Vector2(time, _walker.meter.pelvis_height))
		torso.append(Vector2(time, _walker.meter.torso_height))
		time += _walker.get_process_delta_time()
