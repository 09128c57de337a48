class_name TestCase
extends Node3D
## What a test extends. It is the root of the test's scene, and is freed afterwards.

signal frame_drawn

## The engine's `--fixed-fps`. Every rate that the tests use divides it.
const BASE_FPS := 720.0

var engine_log: TestLog
var failures := []
var checks := 0
var skip_reason := ""
## Game time since the test began, as of this frame.
var time := 0.0

var _frame_movers := []
var _tick_movers := []
var _frame_end = FrameEnd.new()


## Calls back after the last flush of transforms to the renderer.
class FrameEnd:
	extends Object

	var callback: Callable

	func _notification(what):
		if what == NOTIFICATION_PREDELETE and callback.is_valid():
			cancel_free()
			callback.call_deferred()


func _enter_tree():
	# The call may come once this node is freed, and a lambda would then read freed memory.
	_frame_end.callback = _announce_frame
	get_tree().process_frame.connect(_end_frame_later)


func _exit_tree():
	_frame_end.callback = Callable()
	get_tree().process_frame.disconnect(_end_frame_later)
	get_tree().queue_delete(_frame_end)


func _process(delta):
	time += delta
	_run_movers(_frame_movers, delta)


func _physics_process(delta):
	_run_movers(_tick_movers, delta)


## Sets the frames and physics ticks in a second of game time. The engine's own frame rate is
## fixed, so this scales time: each frame and each tick gets exactly the delta of that rate.
func set_rates(fps, ticks = 60):
	Engine.time_scale = BASE_FPS / fps
	Engine.physics_ticks_per_second = maxi(1, roundi(ticks * BASE_FPS / fps))


## Waits until the next frame is as it will be drawn.
func frame():
	await frame_drawn


func frames(count):
	for i in count:
		await frame_drawn


func seconds(duration):
	await record(duration, func(): return 0)


## What `measure` returns in each frame, as drawn, for `duration` seconds.
func record(duration, measure):
	var values = []
	var end = time + duration - 1e-6
	while time < end:
		await frame_drawn
		values.append(measure.call())
	return values


## Calls `mover` in each `_process`, with the seconds since this call.
func each_frame(mover):
	_frame_movers.append([mover, 0.0])


## Calls `mover` in each `_physics_process`, with the seconds since this call.
func each_tick(mover):
	_tick_movers.append([mover, 0.0])


func stop_movers():
	_frame_movers.clear()
	_tick_movers.clear()


func add(node, parent = self):
	parent.add_child(node)
	return node


## Frees `stage` between two cases of a test, and stops what moved things on it.
func strike(stage):
	stop_movers()
	await frame()
	stage.free()
	await frames(2)


func is_threaded():
	return OS.has_feature("threaded")


func check(condition, what):
	checks += 1
	if not condition:
		var caller = get_stack().filter(func(at): return "runner/test_case" not in at.source)
		var place = "%s:%d: " % [caller[0].source, caller[0].line] if caller else ""
		failures.append(place + what)


func check_equal(value, expected, what):
	check(value == expected, "%s is %s, not %s" % [what, value, expected])


func check_at_most(value, limit, what):
	print("note %s: %s (at most %s)" % [what, String.num(value, 5), String.num(limit, 5)])
	check(value <= limit, "%s is %s, over %s" % [what, value, limit])


func check_at_least(value, limit, what):
	print("note %s: %s (at least %s)" % [what, String.num(value, 5), String.num(limit, 5)])
	check(value >= limit, "%s is %s, under %s" % [what, value, limit])


func check_near(value, expected, tolerance, what):
	var error = absf(value - expected) if value is float else value.distance_to(expected)
	check(error <= tolerance, "%s is %s, not %s ± %s" % [what, value, expected, tolerance])


## Checks that just one warning has been logged, and that it has all of `parts`. Returns it.
func check_one_warning(parts):
	var logged = engine_log.warnings.duplicate()
	engine_log.warnings.clear()
	var matches = logged.size() == 1 and parts.all(func(part): return part in logged[0])
	check(matches, "expected a warning with %s, and got %s" % [parts, logged])
	return logged[0] if logged else ""


## Checks that `modifier` leaves every bone as it came, and says why in one warning with `parts`.
func check_explained(modifier, parts):
	var changed = Model.watch_changed_bones(modifier)
	await frames(10)
	check_equal(changed.keys(), [], "the list of bones touched, for %s" % [parts])
	var warning = check_one_warning(parts)
	check_equal(Array(modifier.get_setup_problems()), [warning], "the list of problems")


func skip(reason):
	skip_reason = reason


## Skips the test, and returns true, on an engine that has no threads.
func lacks_threads():
	if OS.has_feature("nothreads"):
		skip("this engine has no threads")
	return OS.has_feature("nothreads")


func _end_frame_later():
	get_tree().queue_delete(_frame_end)


func _announce_frame():
	frame_drawn.emit()


func _run_movers(movers, delta):
	for mover in movers:
		mover[1] += delta
		mover[0].call(mover[1])
