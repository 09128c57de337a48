class_name TestLog
extends Logger
## Collects the errors and warnings that the engine logs.

var errors := []
var warnings := []


func clear():
	errors.clear()
	warnings.clear()


func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
	var list = warnings if type == ERROR_TYPE_WARNING else errors
	list.append(rationale if rationale else code)
