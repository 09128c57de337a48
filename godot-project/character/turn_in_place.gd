class_name TurnInPlace
extends Node
## Keeps a standing character's feet planted when its body snaps, and then steps round.

signal step_wanted

## A smaller offset is not worth a step.
const MIN_OFFSET := deg_to_rad(10.0)
## Past this, steps can't keep up, and the model swings round as it does on the run.
const MAX_OFFSET := deg_to_rad(60.0)

@export var character: Character
@export var root_offset: RootOffsetModifier

## How far the `step` clip has turned the model, in radians. The clip animates it.
var turned := 0.0:
	set(value):
		if value > turned:
			root_offset.consume_rotation(value - turned)
		turned = value


func _process(_delta: float) -> void:
	var offset := absf(root_offset.get_rotation_offset())
	if character.velocity.length() > 0.5 or offset > MAX_OFFSET:
		root_offset.rotation_mode = RootOffsetModifier.MODE_INTERPOLATE
	else:
		root_offset.rotation_mode = RootOffsetModifier.MODE_ACCUMULATE
		if offset > MIN_OFFSET:
			step_wanted.emit()
