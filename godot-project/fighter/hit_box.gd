class_name HitBox
extends Area3D
## The part of an attack that hurts.


## Hits every dummy that it overlaps, and tells whether any of them was a foe.
func strike() -> bool:
	var landed := false
	for dummy: Dummy in get_overlapping_areas():
		if dummy.is_in_group(&"foes"):
			dummy.take_hit(global_position)
			landed = true
	return landed
