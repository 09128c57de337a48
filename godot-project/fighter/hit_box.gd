class_name HitBox
extends Area3D
## The part of an attack that hurts.

## Only hurtboxes in this group are hit.
@export var victims := &"foes"


## Hits every victim that it overlaps, and tells whether there was one.
func strike() -> bool:
	var landed := false
	for hurtbox: Hurtbox in get_overlapping_areas():
		if hurtbox.is_in_group(victims):
			hurtbox.take_hit(global_position)
			landed = true
	return landed
