@abstract class_name AttackState
extends State
## What every attack shares: it asks the assist for a target, and closes in on it.

@export var aim_assist: AttackAimAssist
@export var aim_assist_parameters: AimAssistParameters

## Seconds since the attack began.
var time := 0.0
## Call it when the attack lands.
var count_hit: Callable


func enter() -> void:
	super()
	time = 0.0
	count_hit = character.score.count_attack()
	character.face(character.controls.get_direction())
	character.face(character.get_way_to_lock())
	character.drive(Vector3.ZERO)
	aim_assist.try_retarget_character(character, self)


func physics_update(delta: float) -> void:
	time += delta
	close_in(delta)
	if not character.animations.is_playing():
		go_to(^"Idle")


func exit() -> void:
	aim_assist.cancel()


## Moves by the clip's own travel, warped, or by a lunge if the clip has none.
func close_in(delta: float) -> void:
	if aim_assist_parameters.root_travel > 0.0:
		character.drive(aim_assist.warp_root_motion(character.get_root_motion(), delta) / delta)
	else:
		character.drive(aim_assist.get_lunge_velocity(delta))


func is_blow_due() -> bool:
	return time >= aim_assist_parameters.hit_time
