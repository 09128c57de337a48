class_name SoakLog
extends Logger
## Finds the first fault in what is logged: an error, or a warning that comes again and again.

## The same warning this many times within this many frames is one that repeats.
const REPEATS := 6
const WITHIN := 30

var fault := ""

## The last frames in which each warning came.
var _frames := {}


func forget():
	_frames.clear()


func _log_error(function, file, _line, code, rationale, _notify, type, _backtraces):
	var text = rationale if rationale else code
	if fault:
		return
	if type != ERROR_TYPE_WARNING:
		fault = "%s (%s, %s)" % [text, function, file]
	elif file.ends_with(".rs") and _repeats(text):
		fault = "A warning repeats: " + text


func _repeats(text):
	var now = Engine.get_process_frames()
	var earlier = _frames.get(text, []).filter(func(at): return at > now - WITHIN and at != now)
	_frames[text] = earlier + [now]
	return _frames[text].size() >= REPEATS
