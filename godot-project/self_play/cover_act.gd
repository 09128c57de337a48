extends Act
## Stands behind low cover, where the camera sees the target and the muzzle does not.

@export var start: Node3D
@export var cover: Node3D
@export var target: Target

var _hits := 0


func play() -> void:
	place_player(start)
	await track(target, 1.5)
	var blocker: Node = player.weapons.corrector.get_muzzle_blocker().get("collider")
	player.weapons.target_hit.connect(func() -> void: _hits += 1)
	await track(target, 0.4, [&"fire"])
	print("Muzzle blocked by %s; %d hits" % [blocker.name if blocker else &"nothing", _hits])
	expect(player.aim_ray.get_collider() == target, "the camera does not see over the cover")
	expect(blocker == cover, "the cover does not block the muzzle")
	expect(_hits == 0, "shots passed through the cover")
