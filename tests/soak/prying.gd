extends Node3D
## The soak puts this on a node of the scene, which then calls out whenever it is moved.

var on_cue := Callable()


func _notification(what):
	if what in Nosy.CUES and on_cue.is_valid():
		on_cue.call()
