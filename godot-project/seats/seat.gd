class_name Seat
extends Node3D
## Makes its parent something that the player can control. The trooper gets in and out here.

## Completes the prompt "Take over ...".
@export var title := ""
## Reads the input. It runs only while the player is in this seat.
@export var controls: Node
@export var camera: Camera3D
@export var display: Display


func set_taken(taken: bool) -> void:
	controls.process_mode = PROCESS_MODE_INHERIT if taken else PROCESS_MODE_DISABLED
	if taken:
		camera.make_current()
