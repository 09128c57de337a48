extends Act
## The host's part in the multiplayer act, played in a second process. It turns to a target once
## a guest has joined, and ends when that guest draws the sidearm or leaves.

@export var roster: Roster
@export var target: Target


func play() -> void:
	var guest_id: int = await multiplayer.peer_connected
	while roster.find(guest_id) and roster.find(guest_id).character.weapons.gun.hold == "rifle":
		await track(target, 0.2)
