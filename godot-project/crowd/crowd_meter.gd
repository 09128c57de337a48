class_name CrowdMeter
extends Node
## Times the frame and its skeletons, and measures the crowd's real barrels.
##
## Skeletons update after every `_process`, and before a call that is deferred from the last one.
## This node's process priority makes it the last.

## The share of each new time in the running average.
const SMOOTHING := 0.05

@export var crowd: Crowd

var frame_msec := 0.0
## The part of the frame in which the skeletons run their modifiers and move their guns.
var posing_msec := 0.0
## Radians, or NAN with nobody there.
var mean_miss := NAN

var _frame_usec := 0


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	if _frame_usec > 0:
		frame_msec = lerpf(frame_msec, (now - _frame_usec) / 1000.0, SMOOTHING)
	_frame_usec = now
	_measure.call_deferred()


func _notification(what: int) -> void:
	if what == NOTIFICATION_DISABLED:
		_frame_usec = 0


func _measure() -> void:
	if not can_process():
		return
	posing_msec = lerpf(posing_msec, (Time.get_ticks_usec() - _frame_usec) / 1000.0, SMOOTHING)
	var sum := 0.0
	for member in crowd.members:
		sum += member.get_miss()
	mean_miss = sum / crowd.members.size()
