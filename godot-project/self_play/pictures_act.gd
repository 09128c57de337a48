extends Act
## Renders the manual's pictures of the range.

@export var start: Node3D
@export var target: Target
@export var bot: Character
@export var signposts: Node3D

@onready var _hero_camera: Camera3D = $HeroCamera


func play() -> void:
	place_player(start)

	# A second laser would muddle the comparison.
	bot.hide()
	bot.process_mode = PROCESS_MODE_DISABLED
	for corrected: bool in [false, true]:
		await switch_correction(corrected)
		await track(target, 1.2)
		await _save("correction_on.png" if corrected else "correction_off.png")
	bot.show()
	bot.process_mode = PROCESS_MODE_INHERIT

	# The player's AimRay uses the eyes while its own camera is not current.
	hud.hide()
	signposts.hide()
	_hero_camera.make_current()
	await track(target, 1.2)
	await _save("demo.png")
	signposts.show()
	hud.show()


func _save(file: String) -> void:
	save_picture(await photograph(get_viewport()), file)
