class_name WalkerMeter
extends Node
## Measures the real guns and bones. A modifier's result shows only once the skeleton has updated.

signal measured

@export var walker: Walker

## Radians by which the worse barrel misses the point under the crosshair.
var miss := 0.0
## Metres above the ground that the walker stands on.
var pelvis_height := 0.0
var torso_height := 0.0


func _ready() -> void:
	await walker.ready
	walker.skeleton.skeleton_updated.connect(_measure)


## Radians by which the worse barrel misses `point`.
func get_miss(point: Vector3) -> float:
	var worst := 0.0
	for gun in walker.cannons.guns:
		var muzzle := gun.muzzle.global_transform
		worst = Extremes.largest([worst, (-muzzle.basis.z).angle_to(point - muzzle.origin)])
	return worst


func _measure() -> void:
	miss = get_miss(walker.stabilizer.get_aim_point())
	pelvis_height = _get_height("Pelvis")
	torso_height = _get_height("Torso")
	measured.emit()


func _get_height(bone: String) -> float:
	return walker.skeleton.get_bone_global_pose(walker.skeleton.find_bone(bone)).origin.y
