extends TankAct
## Photographs the tank as its player sees it on the mounds, and then the towers at work.

@export var tower: Tower
@export var tower_camera: Camera3D


func play() -> void:
	await board(true)
	await track(target, 4.2, [&"move_forward"])
	await track(target, 0.9, [&"move_forward", &"move_right"])
	await track(target, 0.12, [&"move_forward", &"fire"])
	save_picture(await photograph(get_viewport()), "tank.png")

	hud.hide()
	tower_camera.make_current()
	await tower.gun.fired
	while absf(tower.drive.get_yaw()) > deg_to_rad(65.0):
		await tower.gun.fired
	await wait(0.15)
	save_picture(await photograph(get_viewport()), "towers.png")
	hud.show()
