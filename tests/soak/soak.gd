extends SceneTree
## One seed of `cargo xtask soak`. Arguments: the seed, and the number of frames.

var _log := SoakLog.new()


func _initialize():
	OS.add_logger(_log)
	# With threaded physics, mouse picking logs an error on a body that has just left the tree.
	root.physics_object_picking = false
	_run.call_deferred(OS.get_cmdline_user_args())


func _finalize():
	OS.remove_logger(_log)


func _run(args):
	var rounds = SoakRounds.new(Dice.new(int(args[0])), _log)
	root.add_child(rounds)
	await rounds.play(int(args[1]))
	rounds.queue_free()
	await process_frame
	print("done")
	quit()
