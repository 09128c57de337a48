@abstract class_name FighterAct
extends Act
## The moves that all acts in the melee yard share.

@export var fighter: Fighter


## Takes over the fighter, and lets it settle on a mark.
func stand_at(mark: Transform3D) -> void:
	await tap(&"area_3")
	fighter.teleport(mark)
	await wait(0.1)


## Taps `action`, waits for the attack to end, and tells whether it landed.
func attack(action := &"attack", seconds := 0.55) -> bool:
	var before := fighter.score.landed[Boresight.correction_enabled]
	await tap(action)
	await wait(seconds)
	return fighter.score.landed[Boresight.correction_enabled] > before
