extends Act
## Photographs the root offset's arrows just after the body has snapped.

@export var start: Node3D
@export var bot: Character

@onready var _camera: Camera3D = $Camera3D


func play() -> void:
	place_player(start)
	await switch_correction(true)
	hud.hide()
	bot.hide()
	_camera.make_current()
	player.root_offset.debug_draw = true
	await wait(1.0)
	var facing := player.rotation.y
	Input.action_press(&"look_left")
	while is_equal_approx(player.rotation.y, facing):
		await get_tree().process_frame
	Input.action_release(&"look_left")
	expect(absf(player.root_offset.get_rotation_offset()) > 0.5, "the picture shows no offset")
	save_picture(await photograph(get_viewport()), "root_offset.png")
	player.root_offset.debug_draw = false
	bot.show()
	hud.show()
