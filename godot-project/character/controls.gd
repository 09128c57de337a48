class_name Controls
extends Node
## What a character is asked to do. A player, a bot or the network fills it in.

@warning_ignore_start("unused_signal")
signal reload_pressed
signal swap_pressed

const MAX_PITCH := deg_to_rad(60.0)

## +X is right and +Y is back, at most 1 long.
var move := Vector2.ZERO
var yaw := 0.0
var pitch := 0.0:
	set(value):
		pitch = clampf(value, -MAX_PITCH, MAX_PITCH)
var firing := false
var sprinting := false
var jumping := false
