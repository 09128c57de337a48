extends StrikeState
## A blow from the air, which carries the fighter up to a flying target.


func close_in(delta: float) -> void:
	if aim_assist.is_lunging():
		character.velocity = aim_assist.get_lunge_velocity(delta)
