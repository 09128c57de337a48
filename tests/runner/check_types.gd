extends SceneTree
## Compiles every script under a folder. The project must make a missing or unsafe type an error,
## at least under the feature tag `strict`. The engine logs what it finds.

const STRICT: PackedStringArray = [
	"untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument"
]


func _initialize() -> void:
	for warning: String in STRICT:
		if ProjectSettings.get_setting_with_override("debug/gdscript/warnings/" + warning) != 2:
			push_error("The project does not make %s an error." % warning)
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
