class_name CrowdMember
extends Node3D
## One of the crowd. It has no AimRay: its AimCorrector aims straight at a node.

var _target: Node3D

@onready var _corrector: AimCorrector = $Skeleton3D/AimCorrector
@onready var _look_ats := find_children("*", "LookAtModifier3D")
@onready var _muzzle: Node3D = $Skeleton3D/RightHand/Rifle/Muzzle
@onready var _beam: Node3D = $Skeleton3D/RightHand/Rifle/Muzzle/Beam
@onready var _animation: AnimationPlayer = $AnimationPlayer


func _ready() -> void:
	_animation.seek(randf() * _animation.current_animation_length)


func _process(_delta: float) -> void:
	_beam.scale.z = _muzzle.global_position.distance_to(_target.global_position)


func track(target: Node3D) -> void:
	_target = target
	_corrector.aim_node = _corrector.get_path_to(target)
	for modifier: LookAtModifier3D in _look_ats:
		modifier.target_node = modifier.get_path_to(target)


## Three LookAtModifier3D turn the same three bones. They point the chest, not the barrel.
func use_look_at(on: bool) -> void:
	_corrector.active = not on
	for modifier: LookAtModifier3D in _look_ats:
		modifier.active = on


## Radians between the real barrel and the line to the target. Ask once the skeleton has updated.
func get_miss() -> float:
	return (-_muzzle.global_basis.z).angle_to(_target.global_position - _muzzle.global_position)
