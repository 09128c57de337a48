@abstract class_name TankAct
extends Act
## The moves that all acts in the tank share.

@export var tank: Tank
@export var start: Node3D
@export var target: Target


## Jumps into the tank, puts it on its mark, sets the stabilizer with its key, and takes aim.
func board(stabilized: bool) -> void:
	await switch_correction(true)
	await tap(&"area_5")
	tank.teleport(start.global_transform)
	if tank.drive.stabilized != stabilized:
		await tap(&"toggle_stabilization")
	await track(target, 1.5)


func _get_stick_speed() -> float:
	return (seats.current.controls as TankControls).stick_speed


func _get_turn_to(point: Vector3) -> Vector2:
	var wanted := Basis.looking_at(point - tank.sight.global_position).get_euler()
	var now := tank.sight.global_rotation
	return Vector2(angle_difference(now.y, wanted.y), wanted.x - now.x)
