class_name SoakAbuse
## What games do by accident. Each `_do_*` method is one kind of deed.

## A failure shows this many of the last deeds.
const DIARY_LENGTH := 40
## No more copies are made in a scene of this many nodes.
const MOST_NODES := 70
## A handler's deed may set off another handler, up to this depth.
const DEEPEST := 3
const PLACES := [3.0, 30.0, 5e3, 1e6]
const Prying := preload("res://soak/prying.gd")

## The deeds, properties and methods of this round.
var used := {}
var diary := []
var count := 0
var thread_groups := 0

var _tree: SceneTree
var _dice: Dice
var _stage: SoakStage
var _values: SoakValues
var _deeds := []
var _depth := 0
var _filters_running := 0
## A skeleton that enters the tree runs its pass at once, when the engine allows no other change.
var _is_rearranging := false
## The nodes whose signals are being emitted. The engine does not survive their being freed.
var _emitters := []
## The objects whose methods are running.
var _called := []
## For each of the addon's nodes, the scripts that a game might give it.
var _scripts := {}
## The renderer logs an error if a world is freed while its viewport is leaving it.
var _last_world: World3D
## The last tick that has got as far as `physics_frame`.
var _begun_tick := -1


func _init(tree, dice, stage):
	_tree = tree
	_dice = dice
	_stage = stage
	_values = SoakValues.new(dice, stage)
	_values.filters = [_filter, _filter.unbind(1).bind(null)]
	for type in Rehearsal.types():
		var sources = [Overrides.CALLBACKS]
		if ClassDB.is_parent_class(type, "SkeletonModifier3D"):
			sources.append(Overrides.PASS)
		_scripts[type] = sources.map(func(source): return Overrides.script_for(type, source))
	tree.node_added.connect(_listen_to)
	tree.scene_changed.connect(_on_scene_changed)
	tree.physics_frame.connect(func(): _begun_tick = Engine.get_physics_frames())


## Each round has only some kinds of deed. With all, little of the scene would work for long.
func begin():
	used.clear()
	var all = get_method_list().map(func(method): return method.name)
	_deeds = all.filter(func(deed): return deed.begins_with("_do_") and _dice.chance(0.25))
	for deed in ["_do_set", "_do_call"]:
		for i in _dice.randi() % 6:
			_deeds.append(deed)


func end():
	_deeds.clear()
	_tree.paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60
	Boresight.correction_enabled = true
	Boresight.debug_draw = false


## Leaves the root with one world, as it began. Each physics space of Jolt's holds over 30 MiB.
func free_spare_worlds():
	_last_world = _tree.root.find_world_3d()
	_tree.root.own_world_3d = false
	_last_world = null
	# With threaded physics, a space is freed on the thread.
	for i in 2:
		await _tree.physics_frame


## Does one deed, at some point of the coming frame.
func schedule():
	match _dice.randi() % 7:
		0:
			_act()
		1:
			_tree.physics_frame.connect(func(): _act(), CONNECT_ONE_SHOT)
		2:
			_tree.process_frame.connect(func(): _act(), CONNECT_ONE_SHOT)
		3:
			_tree.process_frame.connect(func(): _act.call_deferred(), CONNECT_ONE_SHOT)
		4:
			_tree.create_timer(0.0).timeout.connect(_act)
		5:
			_tree.create_tween().tween_callback(_act)
		6:
			_tree.process_frame.connect(func(): _act_when_a_node_is_freed(), CONNECT_ONE_SHOT)


## The queue of nodes to free is the last thing in a frame that runs a game's code.
func _act_when_a_node_is_freed():
	var doomed = Node.new()
	_tree.root.add_child(doomed)
	doomed.tree_exited.connect(_act)
	doomed.queue_free.call_deferred()


func _act():
	var node = _dice.pick(_stage.nodes())
	if _deeds and node and _depth < DEEPEST and not _is_rearranging:
		var deed = _dice.pick(_deeds)
		count += 1
		_depth += 1
		_is_rearranging = deed not in ["_do_call", "_do_roll_back"]
		call(deed, node)
		_is_rearranging = false
		_depth -= 1


func _note(what, object, details = ""):
	used[what] = true
	var subject = object.name if object is Node else object.get_class()
	var line = "frame %d: %s %s %s" % [Engine.get_process_frames(), subject, what, details]
	diary.append("\t".repeat(_depth) + line)
	diary = diary.slice(-DIARY_LENGTH)


func _listen_to(node):
	if node.has_meta("heard") and node.get_meta("heard") == node.get_instance_id():
		return
	node.set_meta("heard", node.get_instance_id())
	if SoakValues.is_of_addon(node.get_class()):
		for info in ClassDB.class_get_signal_list(node.get_class(), true):
			var handler = _on_signal.bind(node, 0.5)
			node.connect(info.name, handler.unbind(info.args.size()) if info.args else handler)
	elif node is Skeleton3D:
		node.skeleton_updated.connect(_on_signal.bind(node, 0.01))


func _on_signal(emitter, likelihood):
	if _deeds and Thread.is_main_thread() and _dice.chance(likelihood):
		_emitters.append(emitter)
		_act()
		_emitters.pop_back()


func _on_scene_changed():
	_is_rearranging = true
	_stage.put_right()
	_is_rearranging = false


func _filter(_target):
	if _dice.chance(0.3):
		_filters_running += 1
		_act()
		_filters_running -= 1
	return _dice.chance(0.9)


func _score(target):
	return _values.number() if _filter(target) else 0.0


## It only asks. The engine allows few changes while it is telling a node that it has moved.
func _pry():
	# Threaded physics can't be queried as a tick begins, and a node has no way to tell.
	var is_early = Engine.is_in_physics_frame() and _begun_tick != Engine.get_physics_frames()
	if is_early and OS.has_feature("threaded"):
		return
	if _deeds and Thread.is_main_thread() and not _is_rearranging:
		var subject = _any(_dice.pick(_scripts.keys()))
		_is_rearranging = true
		var answers = Nosy.ask(subject) if subject else {}
		if not SoakLimits.is_finite_value(answers):
			push_error("%s answered %s." % [subject.name, answers])
		_is_rearranging = false


## Whether no signal, filter or method of the scene is running.
func _is_quiet():
	return _depth == 1 and _emitters.is_empty() and _filters_running == 0


func _is_emitting(node):
	return _emitters.any(func(emitter): return node == emitter or node.is_ancestor_of(emitter))


## A skeleton that leaves a sub-thread's group may still be updated there, which is an engine error.
func _can_move(node):
	var threaded = _stage.nodes().filter(func(it): return it.process_thread_group != 0)
	var has_skeleton = node is Skeleton3D or node.find_children("*", "Skeleton3D", true, false)
	var is_leaving = has_skeleton and threaded.any(func(top): return top.is_ancestor_of(node))
	return not (is_leaving or _is_emitting(node))


## The engine itself fails on a zero scale or a NaN in the transform of a collider or a camera.
func _is_delicate(node):
	return (node.find_children("*", "", true, false) + [node]).any(
		func(part): return part is CollisionObject3D or part is CollisionShape3D or part is Camera3D
	)


## The renderer refuses a transform that is not finite. The debug drawing inherits none from the
## character, unless a deed makes it.
func _must_stay_apart(node):
	var is_spoiling = "_do_spoil_transform" in _deeds or "_do_pose_bone" in _deeds
	return is_spoiling and node is VisualInstance3D


## An attachment that is left on a bone that has gone is an error of the engine's own.
func _lacks_bone(skeleton, node):
	return node is BoneAttachment3D and maxi(0, node.bone_idx) >= skeleton.get_bone_count()


func _any(type):
	return _dice.pick(_stage.nodes().filter(func(node): return node.is_class(type)))


func _any_of_addon():
	var all = _stage.nodes() + _stage.resources.values() + [Boresight]
	return _dice.pick(all.filter(func(object): return SoakValues.is_of_addon(object.get_class())))


func _do_set(_node):
	var object = _any_of_addon()
	var property = _dice.pick(SoakValues.properties_of(object.get_class()))
	if property:
		var value = _values.make(property, object)
		_note(property.name, object, "= %s" % [value])
		object.set(property.name, value)


func _do_call(_node):
	var object = _any_of_addon()
	var type = object.get_class()
	var accessors = []
	for property in SoakValues.properties_of(type):
		accessors += ["get_" + property.name, "set_" + property.name]
	var methods = ClassDB.class_get_method_list(type, true)
	var method = _dice.pick(methods.filter(func(info): return info.name not in accessors))
	if method:
		_call(object, method.name, method.args.map(_values.make.bind(object)))


func _call(object, method, args):
	_note(method, object, str(args).left(120))
	_called.append(object.get_instance_id())
	var result = object.callv(method, args)
	_called.pop_back()
	if result is PackedByteArray:
		_values.remember(result)
	if not SoakLimits.is_finite_value(result):
		push_error("%s() returned %s." % [method, result])


func _do_roll_back(_node):
	var stepped = _stage.nodes().filter(func(node): return node.has_method("step"))
	var states = stepped.map(func(node): return node.save_state())
	var load_all = func(index): _call(stepped[index], "load_state", [states[index]])
	var step_all = func(index): _call(stepped[index], "step", [1.0 / 60.0])
	for phase in [step_all, load_all, step_all, step_all]:
		for index in stepped.size():
			if is_instance_valid(stepped[index]):
				phase.call(index)


func _do_filter(_node):
	var assist = _any(_dice.pick(["StickAimAssist", "AttackAimAssist", "LockOnAimAssist"]))
	if assist:
		_note("target_filter", assist)
		assist.target_filter = _filter
		if assist is LockOnAimAssist and _dice.chance(0.5):
			assist.target_score = _score


## The engine refuses to free a node that is being called, though it frees one with its parent.
func _can_free(node):
	var is_filtering = _filters_running > 0 and "target_filter" in node
	return not (_is_emitting(node) or is_filtering or node.get_instance_id() in _called)


func _do_free(node):
	if _can_free(node):
		_note("free", node)
		node.free()


func _do_free_in_silence(node):
	if _can_free(node):
		var way = _dice.pick(Silence.WAYS)
		_note("free_in_silence", node, way)
		Silence.impose(node, way)
		node.free()


func _do_take_out_in_silence(node):
	if _can_move(node):
		_note("take_out_in_silence", node)
		Silence.impose(node, "blocked")
		_stage.take_out(node)
		Silence.lift(node)


func _do_free_on_worker(node):
	if _is_quiet():
		_note("free_on_worker", node)
		_stage.take_out(node)
		var worker = Thread.new()
		worker.start(func(): node.free())
		worker.wait_to_finish()


func _do_queue_free(node):
	_note("queue_free", node)
	node.queue_free()


func _do_take_out(node):
	if _can_move(node):
		_note("take_out", node)
		_stage.take_out(node)


func _do_reparent(node):
	var parent = _dice.pick([node.get_parent(), _any("Node"), _any("Skeleton3D")])
	if _is_delicate(node) and ("spoil_transform" in used or "pose_bone" in used):
		return
	if _must_stay_apart(node):
		return
	if parent is Skeleton3D and _lacks_bone(parent, node):
		return
	if parent and parent != node and not node.is_ancestor_of(parent) and _can_move(node):
		_note("reparent", node, parent.name)
		_stage.take_out(node)
		parent.add_child(node, true)


func _do_reorder(node):
	if node.get_parent() and node in node.get_parent().get_children():
		_note("reorder", node)
		node.get_parent().move_child(node, _dice.pick([0, -1]))


func _do_duplicate(node):
	if node.get_parent() and _stage.nodes().size() < MOST_NODES:
		_note("duplicate", node)
		var copy = node.duplicate()
		for part in [copy] + copy.find_children("*", "", true, false):
			part.process_thread_group = Node.PROCESS_THREAD_GROUP_INHERIT
		node.get_parent().add_child(copy, true)


func _do_rename(node):
	var other = _any("Node")
	_note("rename", node, other.name)
	node.name = other.name


func _do_hide(node):
	if node is Node3D:
		_note("hide", node)
		node.visible = not node.visible


func _do_change_mode(node):
	var modes = {
		"top_level": _dice.chance(0.5) or _must_stay_apart(node),
		"process_mode": _dice.randi() % 5,
		"physics_interpolation_mode": _dice.randi() % 3,
		"active": _dice.chance(0.5),
		"influence": _dice.pick([0.0, 0.3, 1.0, 2.0, INF, NAN]),
		"modifier_callback_mode_process": _dice.randi() % 3,
		"current": _dice.chance(0.5),
	}
	# The engine fails to blend a pose that is not finite.
	if "_do_pose_bone" in _deeds:
		modes.erase("influence")
	var property = _dice.pick(modes.keys().filter(func(mode): return mode in node))
	_note(property, node, "= %s" % modes[property])
	node.set(property, modes[property])


## There is one group at most: the engine does not let one group's skeleton carry another group.
func _do_change_thread(_node):
	var threaded = _stage.nodes().filter(func(node): return node.process_thread_group != 0)
	var node = threaded[0] if threaded else _any("CharacterBody3D")
	if node and node.get_parent() and _is_quiet():
		var parent = node.get_parent()
		_note("change_thread", node, "back" if threaded else "to a sub-thread")
		thread_groups += int(threaded.is_empty())
		_stage.take_out(node)
		node.process_thread_group = (
			Node.PROCESS_THREAD_GROUP_INHERIT if threaded else Node.PROCESS_THREAD_GROUP_SUB_THREAD
		)
		parent.add_child(node, true)


func _do_swap_world(_node):
	if _is_quiet():
		var view = _tree.root
		var swap = _dice.pick(
			[["world_3d", World3D.new()], ["own_world_3d", not view.own_world_3d]]
		)
		_note("swap_world", view, swap[0])
		_last_world = view.find_world_3d()
		view.set(swap[0], swap[1])


func _do_pry(_node):
	var node = _dice.pick([_stage.part("Rifleman"), _stage.part("Walker/Sight"), _any("Node3D")])
	if node and not SoakValues.is_of_addon(node.get_class()) and _is_quiet():
		_note("pry", node)
		node.set_script(Prying)
		node.on_cue = _pry
		node.set_notify_transform(true)
		node.set_notify_local_transform(true)


func _do_override(_node):
	var node = _any(_dice.pick(_scripts.keys()))
	if node and _is_quiet():
		var choices = [null] + _scripts[node.get_class()]
		var choice = _dice.randi() % choices.size()
		_note("override", node, ["nothing", "the callbacks", "the pass"][choice])
		node.set_script(choices[choice])


func _do_disable_scale(node):
	if node is Node3D:
		_note("disable_scale", node)
		node.set_disable_scale(not node.is_scale_disabled())


func _do_cut(_node):
	if _tree.current_scene and _stage.nodes().size() < MOST_NODES:
		var camera = Props.camera(_tree.current_scene, _dice.vector(30))
		camera.rotation.y = _dice.randf() * TAU
		_note("cut", camera, str(camera.transform))
		camera.make_current()


func _do_reset_interpolation(node):
	_note("reset_interpolation", node)
	node.reset_physics_interpolation()


## Moves all that is under a skeleton to a new one, with the same bones or another character's.
func _do_swap_skeleton(_node):
	var old = _any("Skeleton3D")
	if old and old.get_parent() and not _is_emitting(old):
		_note("swap_skeleton", old)
		var skeleton = Skeleton3D.new()
		SoakStage.lay_bones(skeleton, _dice.pick([Gunner.BONES, Mech.BONES, Marksman.BONES]))
		old.add_sibling(skeleton, true)
		for child in old.get_children():
			old.remove_child(child)
			# In a skeleton, an attachment would at once find its old index again by its name.
			if _lacks_bone(skeleton, child):
				child.bone_name = ""
				child.bone_idx = -1
			skeleton.add_child(child, true)
		var its_name = old.name
		old.free()
		skeleton.name = its_name


func _do_change_bones(_node):
	var skeleton = _any("Skeleton3D")
	if not skeleton or skeleton.get_bone_count() < 2 or _is_emitting(skeleton):
		return
	var bone = _dice.randi_range(1, skeleton.get_bone_count() - 1)
	var new_name = "Bone%d" % count
	var change = (
		_dice
		. pick(
			[
				["add_bone", new_name],
				["set_bone_name", bone, new_name],
				["set_bone_parent", bone, _dice.randi_range(-1, bone - 1)],
				["set_bone_enabled", bone, false],
				["set_bone_rest", bone, Transform3D(_any_rotation(), _dice.vector(1))],
			]
		)
	)
	_note("change_bones", skeleton, str(change))
	skeleton.callv(change[0], change.slice(1))


func _do_replace_bones(_node):
	var skeleton = _any("Skeleton3D")
	if skeleton and not _is_emitting(skeleton):
		var bones = _dice.pick([Gunner.BONES, Mech.BONES, Marksman.BONES, {}])
		_note("replace_bones", skeleton, "with %d" % bones.size())
		skeleton.clear_bones()
		SoakStage.lay_bones(skeleton, bones)
		for child in skeleton.get_children():
			if _lacks_bone(skeleton, child):
				child.bone_idx = -1


func _do_pose_bone(_node):
	var skeleton = _any("Skeleton3D")
	if not skeleton or _is_emitting(skeleton) or _is_delicate(skeleton):
		return
	# Outside the tree, a skeleton goes on reporting the global poses that it had.
	if skeleton.get_bone_count() > 0 and skeleton.is_inside_tree():
		var poses = {
			"position": _values.vector(), "rotation": _any_rotation(), "scale": _any_scale()
		}
		var kind = _dice.pick(poses.keys())
		var bone = _dice.randi() % skeleton.get_bone_count()
		_note("pose_bone", skeleton, "%d %s %s" % [bone, kind, poses[kind]])
		skeleton.call("set_bone_pose_" + kind, bone, poses[kind])


func _do_teleport(_node):
	var node = _any(_dice.pick(["Node3D", "CollisionObject3D"]))
	if node:
		var place = _dice.vector(_dice.pick(PLACES))
		_note("teleport", node, str(place))
		node.transform = Transform3D(_any_rotation(), place)


func _do_spoil_transform(node):
	if node is Node3D and node is not VisualInstance3D and not _is_delicate(node):
		var spoilt = _dice.pick([["position", _values.vector()], ["scale", _any_scale()]])
		_note("spoil_transform", node, str(spoilt))
		node.set(spoilt[0], spoilt[1])


func _do_resize(_node):
	var body = _any("CollisionObject3D")
	if body:
		body.scale = Vector3.ONE * _dice.pick([0.01, 3.0, 100.0])
		_note("resize", body, str(body.scale))


func _do_pause(_node):
	_note("pause", _tree)
	_tree.paused = not _tree.paused and _dice.chance(0.5)


func _do_change_time(_node):
	Engine.time_scale = _dice.pick([0.0, 1e-6, 0.1, 1.0, 4.0, 60.0, 1e4])
	Engine.physics_ticks_per_second = _dice.pick([10, 30, 60, 144])
	_note("change_time", _tree, str([Engine.time_scale, Engine.physics_ticks_per_second]))


## A game may carry a character over into the next level.
func _do_change_scene(node):
	if _depth == 1 and _emitters.is_empty() and _tree.current_scene and _dice.chance(0.2):
		if not _can_move(node):
			return
		_note("change_scene", node)
		_stage.take_out(node)
		_tree.change_scene_to_file("res://soak/level.tscn")


func _any_rotation():
	return Quaternion.from_euler(_dice.vector(PI))


func _any_scale():
	return _dice.pick([Vector3.ONE * _values.number(), Vector3(-1, 1, 1), _values.vector()])
