class_name Target
extends StaticBody3D
## A plate that flashes and rocks when it is hit. Its origin is the bullseye.

var _tween: Tween

@onready var _hinge: Node3D = $Hinge
@onready var _flash: Node3D = $Hinge/Flash


func hit() -> void:
	if _tween:
		_tween.kill()
	_flash.show()
	_hinge.rotation.x = -0.4
	_tween = create_tween().set_parallel().set_trans(Tween.TRANS_ELASTIC).set_ease(Tween.EASE_OUT)
	_tween.tween_property(_hinge, ^"rotation:x", 0.0, 0.9)
	_tween.tween_callback(_flash.hide).set_delay(0.05)
