extends Act
## Walks up to the walker, takes it over, gets out in mid-stride, and jumps between the areas.

@export var start: Node3D
@export var walker: Walker


func play() -> void:
	var reach := (walker.get_node(^"Seat") as Seat).reach
	place_player(start)
	await tap(&"use")
	expect(seats.is_on_foot(), "the walker was taken over from out of reach")
	await hold(2.0, [&"move_forward"])
	await tap(&"use")
	expect(walker.sight.current, "walking up to the walker did not lead into its cockpit")
	expect(hud.display == walker.get_node(^"Display"), "the HUD is not the walker's")
	await tap(&"switch_view")
	expect(not walker.sight.current, "the view did not switch")

	var standing := walker.meter.torso_height
	await hold(1.0, [&"crouch"])
	var crouch := standing - walker.meter.torso_height
	expect(crouch > 1.0, "the torso crouched by only %.2f m" % crouch)

	Input.action_press(&"move_forward")
	await wait(1.5)
	await tap(&"use")
	Input.action_release(&"move_forward")
	var gap := player.global_position.distance_to(walker.global_position)
	await wait(1.5)
	print("Crouched by %.2f m; got out %.1f m from the walker" % [crouch, gap])
	expect(seats.is_on_foot() and gap < reach, "the trooper did not get out by the walker")
	expect(walker.speed == 0.0, "the empty walker walks on")

	await tap(&"next_area")
	expect(walker.sight.current, "the next area is not the walker's")
	await tap(&"area_1")
	gap = player.global_position.distance_to(walker.global_position)
	expect(seats.is_on_foot() and gap > reach, "the jump to the range failed")
