@abstract class_name AttackState
extends State
## What every attack shares: it asks the assist for a target, and follows the lunge.

@export var aim_assist: AttackAimAssist
@export var aim_assist_parameters: AimAssistParameters

## Seconds since the attack began.
var time := 0.0
## Call it when the attack lands.
var count_hit: Callable

var _sliding := false


func enter() -> void:
	super()
	time = 0.0
	count_hit = character.score.count_attack()
	character.face(character.controls.get_direction())
	character.drive(Vector3.ZERO)
	_sliding = false
	if not aim_assist.try_retarget_character(character, self):
		_sliding = aim_assist.try_slide_forward(character, self, character.controls.move)


func physics_update(delta: float) -> void:
	time += delta
	if aim_assist.is_lunging():
		character.drive(aim_assist.get_lunge_velocity(delta))
	elif not _sliding or is_blow_due():
		character.drive(Vector3.ZERO)
	if not character.animations.is_playing():
		go_to(^"Idle")


func exit() -> void:
	aim_assist.cancel()


func is_blow_due() -> bool:
	return time >= aim_assist_parameters.hit_time
