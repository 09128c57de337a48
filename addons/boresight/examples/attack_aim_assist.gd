extends Node3D
## Attacks from the same spot again and again. In a game, this is the attack's state.

@export var aim_assist_parameters: AimAssistParameters

@onready var _player: CharacterBody3D = $Player
@onready var _aim_assist: AttackAimAssist = $Player/AttackAimAssist


func _physics_process(delta: float) -> void:
	if _aim_assist.is_lunging():
		_player.velocity = _aim_assist.get_lunge_velocity(delta)
		_player.move_and_slide()


func _attack() -> void:
	_player.transform = Transform3D.IDENTITY
	_aim_assist.try_retarget_character(_player, aim_assist_parameters)
