class_name ScriptModifier
extends SkeletonModifier3D
## What the full ports have in common: a pass that can be redone at the end of the frame.

const NOTICEABLE := deg_to_rad(1.0)

var _skeleton: Skeleton3D
## The frame of the last pass, and the time that its passes were given.
var _frame := -1
var _elapsed := 0.0


func _enter_tree() -> void:
	_skeleton = get_parent()
	ScriptFrameEnd.add(self)


func _exit_tree() -> void:
	ScriptFrameEnd.remove(self)


## Whether something has moved since the pass, so that it would show.
func is_pose_stale() -> bool:
	return false


func redo() -> void:
	_skeleton.advance(0.0)
	_skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)
	_skeleton.propagate_call("force_update_transform", [], true)
