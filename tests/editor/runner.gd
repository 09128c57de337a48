@tool
extends "../runner/runner.gd"
## The test runner, as the editor's main loop.


func _check_setup(_setup):
	await Editor.started()
