extends Act
## Renders the manual's pictures of the range into the folder named after `--pictures`.

@export var start: Node3D
@export var target: Target
@export var bot: Character

var _folder := ""

@onready var _hero_camera: Camera3D = $HeroCamera


func play() -> void:
	var args := OS.get_cmdline_user_args()
	var index := args.find("--pictures") + 1
	if index == args.size() or DisplayServer.get_name() == "headless":
		expect(false, "--pictures needs a folder and a display")
		return
	_folder = args[index]
	DirAccess.make_dir_recursive_absolute(_folder)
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
	_hero_camera.make_current()
	await track(target, 1.2)
	await _save("demo.png")


func _save(file: String) -> void:
	await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	var path := _folder.path_join(file)
	expect(image.save_png(path) == OK, "could not write " + path)
	print(path)
