class_name ScriptFrameEnd
extends Object
## Redoes the pass of each `ScriptModifier` whose pose a late move has spoilt, as the addon does.

static var _shared: ScriptFrameEnd

var _modifiers: Array[ScriptModifier] = []
var _checks: Dictionary[Callable, bool] = {}


static func add(modifier: ScriptModifier) -> void:
	_instance()._modifiers.append(modifier)


static func remove(modifier: ScriptModifier) -> void:
	_shared._modifiers.erase(modifier)


## For a script that is no modifier: `check` is called at the end of each frame.
static func add_check(check: Callable) -> void:
	_instance()._checks[check] = true


static func remove_check(check: Callable) -> void:
	_shared._checks.erase(check)


static func _instance() -> ScriptFrameEnd:
	if _shared == null:
		var tree: SceneTree = Engine.get_main_loop()
		_shared = ScriptFrameEnd.new()
		tree.process_frame.connect(_shared._queue.bind(tree))
	return _shared


func _queue(tree: SceneTree) -> void:
	tree.queue_delete(self)


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	if _modifiers.is_empty() and _checks.is_empty():
		_shared = null
		return
	cancel_free()
	for modifier: ScriptModifier in _modifiers:
		if modifier.is_pose_stale():
			modifier.redo()
	for check: Callable in _checks:
		check.call()
