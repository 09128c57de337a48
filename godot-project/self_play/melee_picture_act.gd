extends FighterAct
## Photographs a blow as it lands, and then the assist's debug drawing.

@export var hit_mark: Node3D
@export var debug_mark: Node3D
@export var hit_camera: Camera3D
@export var debug_camera: Camera3D


func play() -> void:
	await switch_correction(true)
	hud.hide()
	await stand_at(debug_mark.global_transform)
	fighter.aim_assist.debug_draw = true
	debug_camera.make_current()
	await attack(&"attack", 0.01)
	save_picture(await photograph(get_viewport()), "melee_debug.png")
	fighter.aim_assist.debug_draw = false
	await wait(3.0)

	await stand_at(hit_mark.global_transform)
	hit_camera.make_current()
	await attack(&"attack", 0.33)
	await attack(&"attack", 0.33)
	expect(await attack(&"attack", 0.25), "the blow in the picture missed")
	save_picture(await photograph(get_viewport()), "melee.png")
	hud.show()
