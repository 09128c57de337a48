class_name StrikeState
extends AttackState
## A blow with the sword, which may lead on to the next of a combo.

@export var hit_box: HitBox
## How long the hit box hurts, from the attack's `hit_time`.
@export var active_time := 0.1
## Follows if the player attacks again.
@export var next: State

var _landed := false


func enter() -> void:
	super()
	_landed = false


func physics_update(delta: float) -> void:
	super(delta)
	if time > aim_assist_parameters.hit_time + active_time:
		if next and character.controls.take(&"attack"):
			character.states.switch_to(next)
	elif is_blow_due() and not _landed and hit_box.strike():
		_landed = true
		count_hit.call()
