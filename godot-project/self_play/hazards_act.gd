extends FighterAct
## Lunges at dummies beyond the fence and the pit, and then walks into the pit.

@export var fence_mark: Node3D
@export var pit_mark: Node3D
@export var fence: Node3D
@export var pit: Pit


func play() -> void:
	await switch_correction(true)
	await _lunge_from(fence_mark)
	expect(fence.to_local(fighter.global_position).z > 0.0, "the lunge went through the fence")
	var touching := fighter.test_move(fighter.global_transform, -fence.global_basis.z * 0.01)
	expect(not touching, "the lunge ran into the fence, and did not stop short of it")
	await _lunge_from(pit_mark)
	expect(pit.falls == 0, "the lunge went into the pit")

	await hold(0.35, [&"move_forward"])
	await wait(1.0)
	expect(pit.falls == 1, "the fighter could not walk into the pit")
	var gap := fighter.global_position.distance_to(pit.way_out.global_position)
	expect(gap < 0.1, "the fighter was not put back from the pit")


func _lunge_from(mark: Node3D) -> void:
	await stand_at(mark.global_transform)
	await attack(&"attack", 1.0)
	var moved := mark.to_local(fighter.global_position)
	print("%s: lunged %.2f m" % [mark.name, -moved.z])
	expect(-moved.z > 0.2, "there was no lunge from " + mark.name)
	expect(absf(moved.y) < 0.05, "the lunge from %s left the floor" % mark.name)
