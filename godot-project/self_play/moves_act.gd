extends FighterAct
## Tries the combo, the throw and the dive. None is aimed well enough to land unassisted.

@export var combo_mark: Node3D
@export var throw_mark: Node3D
@export var dive_mark: Node3D
@export var nearest: Dummy
@export var giant: Dummy


func play() -> void:
	await switch_correction(false)
	expect(not await _throw(), "the throw needs no assist")
	expect(not await _dive(), "the dive needs no assist")
	await switch_correction(true)
	var giant_hits := giant.hits
	expect(await _throw() and giant.hits > giant_hits, "the throw missed the giant")
	expect(await _dive(), "the dive missed")

	await stand_at(combo_mark.global_transform)
	var before := nearest.hits
	var states: Array[StringName] = []
	for i in 3:
		await attack(&"attack", 0.45)
		states.append(fighter.states.current.name)
	var hits := nearest.hits - before
	print("%s: %d hits on the nearest of the crowd" % [", ".join(states), hits])
	expect(hits == 3 and states[2] == &"Thrust", "the combo did not land three times")


func _throw() -> bool:
	await stand_at(throw_mark.global_transform)
	return await attack(&"throw", 1.0)


func _dive() -> bool:
	await stand_at(dive_mark.global_transform)
	await tap(&"jump")
	await wait(0.45)
	return await attack()
