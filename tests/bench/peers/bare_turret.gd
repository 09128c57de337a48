class_name BareTurret
extends Node
## The two lines that most games begin with: no motors, no limits and no offsets.

var _figure: BenchTurret


func _init(figure: BenchTurret) -> void:
	_figure = figure


func _process(_delta: float) -> void:
	var point := _figure.to_local(_figure.target.global_position)
	var way := point - _figure.turret.position
	_figure.turret.rotation.y = atan2(-way.x, -way.z)
	_figure.gun.look_at(_figure.target.global_position, _figure.global_basis.y)
