extends SceneTree
## One process of the multiplayer test: `-- host`, or `-- join PORT`. `cargo xtask` runs a host
## and two clients, joined through a relay that delays and drops packets.


func _initialize():
	var game = load("res://network/game.gd").new()
	game.name = "Game"
	root.add_child(game)


func _process(_delta):
	# Time is fixed, and would otherwise race ahead of the network.
	OS.delay_msec(14)
