extends SceneTree
## Compiles every script under a folder, with a missing or unsafe type as an error. The engine logs
## what it finds.

const STRICT: PackedStringArray = [
	"untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument"
]


func _initialize() -> void:
	for warning: String in STRICT:
		ProjectSettings.set_setting("debug/gdscript/warnings/" + warning, 2)
	# The compiler takes up new settings when they are announced.
	await process_frame
	print(_check(OS.get_cmdline_user_args()[0]), " scripts checked")
	quit()


func _check(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			load(folder.path_join(file))
			count += 1
	for child: String in DirAccess.get_directories_at(folder):
		count += _check(folder.path_join(child))
	return count
