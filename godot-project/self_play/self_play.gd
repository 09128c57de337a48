class_name SelfPlay
extends Node
## Plays the game through its input actions, one act after another, and then quits.
##
## With no display, or with `-- --self-play`, it runs the acts under `Checks` and exits with 1
## if any of them found a fault. With `-- --pictures DIR` it runs those under `Pictures`.

@export var player: Character
@export var hud: Hud
## Seconds of game time. An act that is stuck then fails, where it would hang.
@export var time_limit := 600.0


static func is_wanted() -> bool:
	var args := OS.get_cmdline_user_args()
	return DisplayServer.get_name() == "headless" or "--self-play" in args or "--pictures" in args


func _ready() -> void:
	if is_wanted():
		_play.call_deferred($Pictures if "--pictures" in OS.get_cmdline_user_args() else $Checks)


func _play(acts: Node) -> void:
	create_tween().tween_callback(_give_up).set_delay(time_limit)
	var faults := 0
	for act: Act in acts.get_children():
		print("== ", act.name)
		act.player = player
		act.hud = hud
		@warning_ignore("redundant_await")
		await act.play()
		faults += act.faults
	print("Self-play passed." if faults == 0 else "Self-play FAILED: %d fault(s)." % faults)
	get_tree().quit(0 if faults == 0 else 1)


func _give_up() -> void:
	printerr("Self-play FAILED: still running after %d s." % time_limit)
	get_tree().quit(1)
