@abstract class_name WalkerAct
extends Act
## The moves that all acts in the walker share.

@export var walker: Walker
@export var start: Node3D


## Jumps into the walker, puts it on its mark, and sets the two switches with their keys.
func board(stabilized: bool, locked: bool) -> void:
	await tap(&"area_2")
	walker.teleport(start.global_transform)
	if (walker.stabilizer.stabilization > 0.0) != stabilized:
		await tap(&"toggle_stabilization")
	if walker.stabilizer.aim_lock_enabled != locked:
		await tap(&"toggle_aim_lock")


func _get_stick_speed() -> float:
	return (seats.current.controls as WalkerControls).stick_speed


func _get_turn_to(point: Vector3) -> Vector2:
	var wanted := Basis.looking_at(point - walker.sight.global_position).get_euler()
	var now := walker.sight.global_rotation
	return Vector2(angle_difference(now.y, wanted.y), wanted.x - now.x)
