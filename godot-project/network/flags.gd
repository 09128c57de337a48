class_name NetworkFlags
extends Node
## Starts a session from the command line, after `--`.
##
## `--host`, `--dedicated` or `--join ADDRESS`, with `--port N` and, for a host, `--bind ADDRESS`.

@export var session: Session


static func are_given() -> bool:
	var args := OS.get_cmdline_user_args()
	return "--host" in args or "--dedicated" in args or "--join" in args


## The word after `flag`, or `fallback` if the flag is not given.
static func get_value(flag: String, fallback: String) -> String:
	var args := OS.get_cmdline_user_args()
	if flag not in args:
		return fallback
	var index := args.find(flag) + 1
	return args[index] if index < args.size() and not args[index].begins_with("--") else ""


## -1, which a session refuses, for what is not a number.
static func to_port(text: String) -> int:
	return text.to_int() if text.is_valid_int() else -1


func _ready() -> void:
	if are_given():
		_start.call_deferred(OS.get_cmdline_user_args())


func _start(args: PackedStringArray) -> void:
	var port := to_port(get_value("--port", str(Session.DEFAULT_PORT)))
	if "--join" in args:
		session.join(get_value("--join", ""), port)
	else:
		session.host(port, get_value("--bind", Session.LOOPBACK), "--dedicated" in args)
