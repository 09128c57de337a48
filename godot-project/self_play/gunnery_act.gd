extends WalkerAct
## Shoots each target from the walker, near to far, and measures the settled barrels.

const MAX_MISS := 0.05

@export var targets: Node3D


func play() -> void:
	await board(true, true)
	for target: Target in targets.get_children():
		await track(target, 1.5)
		await wait(0.7)
		var hits_before := walker.cannons.hits
		await hold(0.5, [&"fire"])
		var hits := walker.cannons.hits - hits_before
		var miss := rad_to_deg(walker.meter.miss)
		var distance := walker.stabilizer.get_convergence_distance()
		print("Range %3.0f m: barrels miss %.3f°; %d hits" % [distance, miss, hits])
		expect(hits >= walker.cannons.guns.size(), "a gun did not hit %s" % target.name)
		expect(miss <= MAX_MISS, "the barrels missed %s by %.3f°" % [target.name, miss])
