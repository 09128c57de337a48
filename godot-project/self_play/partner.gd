class_name Partner
extends RefCounted
## A second process of the demo, which hosts on a free port. It is ended with this object.

var _pid := -1
var _stdout: FileAccess
var _stderr: FileAccess
var _output := ""


func _init() -> void:
	var args := [
		"--headless", "--max-fps", "60", "--path", ProjectSettings.globalize_path("res://")
	]
	args += ["--", "--host", "--port", "0", "--partner"]
	var process := OS.execute_with_pipe(OS.get_executable_path(), args, false)
	_pid = process.get("pid", -1)
	_stdout = process.get("stdio")
	_stderr = process.get("stderr")


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _pid > 0 and OS.is_process_running(_pid):
		OS.kill(_pid)


func has_ended() -> bool:
	return _pid <= 0 or not OS.is_process_running(_pid)


## 0 until the process has said where it listens.
func get_port() -> int:
	_output += _read(_stdout)
	if not _output.match("*Hosting on *, port *\n*"):
		return 0
	return _output.get_slice(", port ", 1).get_slice("\n", 0).to_int()


func read_errors() -> String:
	return _read(_stderr)


func _read(pipe: FileAccess) -> String:
	return pipe.get_buffer(4096).get_string_from_utf8() if pipe else ""
