extends Act
## Photographs the crowd from behind the player.

@export var crowd: Crowd

@onready var _camera: Camera3D = $Camera3D


func play() -> void:
	await switch_correction(true)
	await tap(&"area_4")
	crowd.size = 600
	await wait(2.5)
	hud.hide()
	_camera.make_current()
	await get_tree().process_frame
	save_picture(await photograph(get_viewport()), "crowd.png")
	hud.show()
	await tap(&"area_1")
