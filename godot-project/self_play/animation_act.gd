extends Act
## Films the README's animation: the player aims at two targets, with the correction off and on.

const FPS := 15
const SECONDS_PER_TARGET := 1.3

@export var start: Node3D
@export var targets: Array[Target] = []
## What would move in the background, and so make the file larger.
@export var distractions: Array[Node3D] = []

@onready var _film: SubViewport = $Film
@onready var _camera: Camera3D = $Film/Camera3D
@onready var _crosshair: Control = $Film/Crosshair
@onready var _caption: Label = %Caption


func play() -> void:
	place_player(start)
	_set_distracting(false)
	get_viewport().disable_3d = true
	await switch_correction(false)
	await track(targets[0], 1.5)

	var animation := AnimatedPng.new(FPS)
	await _film_aim(animation, targets[0], false)
	await _film_aim(animation, targets[1], false)
	await _film_aim(animation, targets[1], true)
	await _film_aim(animation, targets[0], true)
	var path := picture_folder.path_join("correction.png")
	expect(animation.save(path), "could not write " + path)
	print(path)
	get_viewport().disable_3d = false
	_set_distracting(true)


func _process(_delta: float) -> void:
	if get_viewport().disable_3d:
		_crosshair.position = _camera.unproject_position(player.aim_ray.get_aim_point())
		var on := Boresight.correction_enabled
		var miss := rad_to_deg(player.miss_meter.miss)
		_caption.text = "Boresight %s: the barrel misses by %.1f°" % ["ON" if on else "OFF", miss]
		_caption.modulate = Hud.GOOD if on else Hud.BAD


func _film_aim(animation: AnimatedPng, target: Target, corrected: bool) -> void:
	await switch_correction(corrected)
	var frames_per_picture := roundi(1.0 / FPS / get_process_delta_time())
	for frame in roundi(SECONDS_PER_TARGET / get_process_delta_time()):
		await get_tree().process_frame
		var turn := player.get_turn_to(target.global_position) * 7.0 * get_process_delta_time()
		player.controls.yaw += turn.x
		player.controls.pitch += turn.y
		if frame % frames_per_picture == 0:
			animation.add_frame(await photograph(_film))


func _set_distracting(on: bool) -> void:
	for node in distractions:
		node.visible = on
		node.process_mode = PROCESS_MODE_INHERIT if on else PROCESS_MODE_DISABLED
