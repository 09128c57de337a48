extends WalkerAct
## Photographs the walker from outside, in mid-stride and firing.

@export var target: Target
@export var gait: Gait
@export var camera: Camera3D


func play() -> void:
	await board(true, true)
	gait.phase = 0.0
	hud.hide()
	camera.make_current()
	await track(target, 1.0)
	await hold(1.95, [&"move_forward"])
	await hold(0.04, [&"move_forward", &"fire"])
	save_picture(await photograph(get_viewport()), "walker.png")
	hud.show()
