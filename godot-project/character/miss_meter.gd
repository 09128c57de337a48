class_name MissMeter
extends Node
## Measures the real gun. A modifier's result shows only once the skeleton has updated.

@export var aim_ray: AimRay
@export var weapons: Weapons
@export var skeleton: Skeleton3D
@export var left_hand: Node3D

## Radians between the barrel and the line from the muzzle to where the shot lands.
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
	miss = (-muzzle.basis.z).angle_to(aim_ray.get_aim_point() - muzzle.origin)
	grip_gap = left_hand.global_position.distance_to(weapons.gun.left_grip.global_position)
