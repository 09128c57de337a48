@abstract class_name Display
extends CanvasLayer
## What the HUD shows for one seat. Its children are that seat's reticles.

## The name in the list of areas.
@export var area := ""
## What to try here.
@export_multiline var hint := ""
## A row for each control: "What it does | Key | Gamepad button".
@export var controls: PackedStringArray

## Called in every frame while the player is in this seat.
@abstract func update(hud: Hud) -> void
