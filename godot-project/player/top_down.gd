extends Camera3D
## The view from above. While this camera is current, the trooper aims level, at the cursor.

const OFFSET := Vector3(0.0, 11.0, 3.5)
## A level ray must start as high as the gun, or the barrel would tilt to meet it.
const GUN_HEIGHT := 1.42
const EYE_HEIGHT := 1.62

@export var player: Character
## The trooper's own, which has the camera to go back to.
@export var seat: Seat


func _process(_delta: float) -> void:
	var ray := player.aim_ray
	if current != ray.aim_level:
		ray.aim_level = current
		ray.source = AimRay.SOURCE_CURSOR if current else AimRay.SOURCE_AUTO
		ray.position.y = GUN_HEIGHT if current else EYE_HEIGHT
	if Input.mouse_mode != Input.MOUSE_MODE_VISIBLE:
		Input.mouse_mode = (
			Input.MOUSE_MODE_CONFINED_HIDDEN if current else Input.MOUSE_MODE_CAPTURED
		)
	position = player.global_position + OFFSET
	if current:
		var way := ray.get_aim_direction()
		player.controls.yaw = atan2(-way.x, -way.z)
		player.controls.pitch = 0.0
		# The keys run along the screen, whichever way the trooper faces.
		player.controls.move = player.controls.move.rotated(player.controls.yaw)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"top_down") and seat.display.visible:
		(seat.camera if current else self).make_current()
