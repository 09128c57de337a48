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
func attack(action := &"attack", seconds := 0.75) -> bool:
	var before := fighter.score.landed[Boresight.correction_enabled]
	await tap(action)
	await wait(seconds)
	return fighter.score.landed[Boresight.correction_enabled] > before


## From the fighter's centre to the surface of a dummy on the same floor.
func get_gap_to(dummy: Dummy) -> float:
	var capsule: CapsuleShape3D = (dummy.get_node(^"Shape") as CollisionShape3D).shape
	return fighter.global_position.distance_to(dummy.global_position) - capsule.radius


## Stands on a mark, lets the camera catch up, and locks on.
func lock_from(mark: Transform3D) -> void:
	await stand_at(mark)
	await wait(0.3)
	await tap(&"lock_on")
	await wait(0.5)
