class_name Seat
extends Node3D
## A place from which to play an area. The trooper gets in and out here.
##
## A seat with the trooper's own controls is played on foot, and is taken by walking into reach.

@warning_ignore_start("unused_signal")
signal entered
signal left

## Completes the prompt "Take over ...".
@export var title := ""
## How near the trooper must stand, in metres.
@export var reach := 7.0
## Reads the input. It runs only while the player is in this seat.
@export var controls: Node
@export var camera: Camera3D
@export var display: Display


func set_taken(taken: bool) -> void:
	controls.process_mode = PROCESS_MODE_INHERIT if taken else PROCESS_MODE_DISABLED
	if taken:
		camera.make_current()
