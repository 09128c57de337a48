extends WalkerAct
## Lays out cockpit frames from one stride: a row with both switches off, and a row with both on.

## The middle of the screen, which is all that a small frame has room for.
const CROP := Rect2i(250, 30, 780, 640)

@export var target: Target
@export var gait: Gait

@onready var _page: SubViewport = $Page


func play() -> void:
	hud.panels.hide()
	# The reticles must survive the shrinking.
	get_window().content_scale_factor = 2.0
	await _fill_row($Page/Off, false)
	await _fill_row($Page/On, true)
	get_window().content_scale_factor = 1.0
	hud.panels.show()
	save_picture(await photograph(_page), "walker_stride.png")


func _fill_row(row: Node, switched_on: bool) -> void:
	await board(switched_on, switched_on)
	gait.phase = 0.0
	await track(target, Gait.PERIOD, [&"move_forward"])
	Input.action_press(&"move_forward")
	var interval := Gait.PERIOD / row.get_child_count()
	var stride := get_tree().create_timer(Gait.PERIOD)
	for frame: TextureRect in row.get_children():
		while Gait.PERIOD - stride.time_left < frame.get_index() * interval:
			await get_tree().process_frame
		var image := (await photograph(get_viewport())).get_region(CROP)
		image.resize(roundi(frame.size.x), roundi(frame.size.y), Image.INTERPOLATE_TRILINEAR)
		frame.texture = ImageTexture.create_from_image(image)
		var clock: Label = frame.get_child(0)
		clock.text = "%.1f s" % (Gait.PERIOD - stride.time_left)
	Input.action_release(&"move_forward")
