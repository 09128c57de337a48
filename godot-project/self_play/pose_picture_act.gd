extends Act
## Photographs the trooper from the side: aiming down and up, reloading, and at a wall.

const SIZE := Vector2i(280, 340)

@export var start: Node3D
@export var at_wall: Node3D


func play() -> void:
	place_player(start)
	var images: Array[Image] = []
	for pitch: float in [-40.0, 45.0]:
		player.controls.pitch = deg_to_rad(pitch)
		await wait(1.5)
		images.append(await _photograph_side(start))
	await hold(0.1, [&"fire"])
	await tap(&"reload")
	await wait(0.6)
	images.append(await _photograph_side(start))
	save_picture(side_by_side(images), "two_hands.png")
	await wait(1.0)

	images.clear()
	place_player(at_wall)
	player.controls.pitch = 0.0
	await hold(1.5, [&"move_forward"])
	for avoid: bool in [false, true]:
		player.weapons.corrector.avoid_walls = avoid
		await wait(1.0)
		images.append(await _photograph_side(at_wall))
	save_picture(side_by_side(images), "walls.png")


func _photograph_side(mark: Node3D) -> Image:
	var at := player.global_position + mark.global_basis * Vector3(0.0, 1.08, -0.2)
	return await photograph_from(at + mark.global_basis * Vector3(3.9, 0.9, 0.1), at, SIZE)
