@abstract class_name Display
extends CanvasLayer
## What the HUD shows for one seat. Its children are that seat's reticles.

## Adds this seat's rows, once, as the player takes it.
@abstract func list_controls(list: ControlList) -> void

## Called in every frame while the player is in this seat.
@abstract func update(hud: Hud) -> void
