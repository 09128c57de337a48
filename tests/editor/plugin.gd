@tool
extends EditorPlugin
## Makes the last argument the script of the editor's main loop. With `--script`, the editor leaks.


func _enter_tree():
	var arguments = OS.get_cmdline_user_args()
	if arguments:
		get_tree().set_script(load(arguments[-1]))
		get_tree()._initialize()
