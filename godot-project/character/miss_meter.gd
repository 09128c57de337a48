class_name MissMeter
extends Node
## Measures the real gun. A modifier's result shows only once the skeleton has updated.

@export var lock_on: LockOn
@export var weapons: Weapons
@export var skeleton: Skeleton3D
@export var left_hand: Node3D

## Radians between the barrel and the way that the shot must leave. NAN if it can't get there.
var miss := 0.0
## Metres from the left hand to its place on the gun.
var grip_gap := 0.0


func _ready() -> void:
	skeleton.skeleton_updated.connect(_measure)


func _measure() -> void:
	# A character that has just left the game may have one update still queued.
	if not is_inside_tree():
		return
	var muzzle := weapons.gun.muzzle.global_transform
	var way := _find_way(muzzle.origin, lock_on.get_aim_point())
	miss = (-muzzle.basis.z).angle_to(way) if way else NAN
	grip_gap = left_hand.global_position.distance_to(weapons.gun.left_grip.global_position)


func _find_way(from: Vector3, to: Vector3) -> Vector3:
	var corrector := weapons.corrector
	if corrector.projectile_speed == 0.0:
		return to - from
	var launch := Boresight.solve_launch(
		from,
		to,
		lock_on.drone.velocity if lock_on.drone else Vector3.ZERO,
		corrector.projectile_speed,
		corrector.projectile_gravity,
		false,
		corrector.projectile_damping
	)
	return launch.get("direction", Vector3.ZERO)
