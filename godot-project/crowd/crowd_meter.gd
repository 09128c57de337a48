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


func _process(delta: float) -> void:
	frame_msec = lerpf(frame_msec, delta * 1000.0, SMOOTHING)
	_measure.call_deferred(Time.get_ticks_usec())


func _measure(started_usec: int) -> void:
	posing_msec = lerpf(posing_msec, (Time.get_ticks_usec() - started_usec) / 1000.0, SMOOTHING)
	var sum := 0.0
	for member in crowd.members:
		sum += member.get_miss()
	mean_miss = sum / crowd.members.size()
