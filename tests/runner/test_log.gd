class_name TestLog
extends Logger
## Collects the errors and warnings that the engine logs.

## Jolt warns of this when the machine is busy, and then waits and goes on.
const BUSY_MACHINE := "Jolt Physics job system exceeded the maximum number of jobs"

var errors := []
var warnings := []


func clear():
	errors.clear()
	warnings.clear()


func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
	var text = rationale if rationale else code
	if type != ERROR_TYPE_WARNING:
		errors.append(text)
	elif not text.begins_with(BUSY_MACHINE):
		warnings.append(text)
