extends Node3D
## Slides from side to side, carrying its children.

@export var reach := 6.0
@export var period := 9.0

var time := 0.0


func _physics_process(delta: float) -> void:
	time += delta
	position.x = reach * sin(time * TAU / period)
