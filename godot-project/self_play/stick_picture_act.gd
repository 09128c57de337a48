extends Act
## Photographs the stick assist's debug drawing as the player follows a drone.

@export var start: Node3D
@export var drone: Drone
@export var stick_assist: StickAimAssist


func play() -> void:
	place_player(start)
	await switch_correction(true)
	await tap(&"toggle_help")
	stick_assist.debug_draw = true
	await track(drone, 8.0)
	while absf(drone.position.x - 2.0) > 1.0:
		await track(drone, 0.2)
	track(drone, 0.1)
	save_picture(await photograph(get_viewport()), "stick_assist.png")
	stick_assist.debug_draw = false
	await tap(&"toggle_help")
	await wait(0.2)
