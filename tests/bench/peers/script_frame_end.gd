class_name ScriptFrameEnd
extends Object
## Redoes the pass of each `ScriptModifier` whose pose a late move has spoilt, as the addon does.

static var _shared: ScriptFrameEnd

var _modifiers: Array[ScriptModifier] = []


static func add(modifier: ScriptModifier) -> void:
	if _shared == null:
		_shared = ScriptFrameEnd.new()
		modifier.get_tree().process_frame.connect(_shared._queue.bind(modifier.get_tree()))
	_shared._modifiers.append(modifier)


static func remove(modifier: ScriptModifier) -> void:
	_shared._modifiers.erase(modifier)


func _queue(tree: SceneTree) -> void:
	tree.queue_delete(self)


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	if _modifiers.is_empty():
		_shared = null
		return
	cancel_free()
	for modifier: ScriptModifier in _modifiers:
		if modifier.is_pose_stale():
			modifier.redo()
