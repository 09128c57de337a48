class_name Cannons
extends Timer
## Fires a walker's guns in turn, one each time that the timer has run out.

signal target_hit

@export var guns: Array[Cannon] = []

var firing := false
var hits := 0

var _shots := 0


func _process(_delta: float) -> void:
	if not firing or not is_stopped():
		return
	start()
	_shots += 1
	var target := guns[_shots % guns.size()].shoot() as Target
	if target:
		target.hit()
		hits += 1
		target_hit.emit()
