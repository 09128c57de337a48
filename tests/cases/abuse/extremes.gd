extends TestCase
## Each number of each node at each extreme, one at a time, followed by a tick and every question.

const NUMBERS := [0.0, 1e-42, 1e-21, 1e19, 3e38, -3e38]


func test_every_answer_is_finite_after_any_finite_argument():
	for type in Rehearsal.types():
		var rehearsal = await _open(type)
		for method in ClassDB.class_get_method_list(type, true):
			if method.args and not _is_setter(type, method.name):
				for number in NUMBERS:
					_call_with(rehearsal, method, number)
		_close(rehearsal)


func test_every_answer_is_finite_with_any_finite_property():
	for type in Rehearsal.types():
		var rehearsal = await _open(type)
		for property in Stored.properties_of(type):
			var usual = rehearsal.node.get(property.name)
			for value in NUMBERS.map(_value_of.bind(property)).filter(func(it): return it != null):
				rehearsal.node.set(property.name, value)
				_check_answers(rehearsal, "%s = %s" % [property.name, value])
			rehearsal.node.set(property.name, usual)
		_close(rehearsal)


func test_a_bad_number_that_is_set_after_the_pass_harms_nothing():
	Boresight.debug_draw = true
	var movers = add(Movers.new(null))
	for type in Rehearsal.types():
		var rehearsal = Rehearsal.new(get_tree(), type)
		await rehearsal.open()
		for property in Stored.properties_of(type):
			var usual = rehearsal.node.get(property.name)
			for value in [NAN, -INF, -1.0].map(_value_of.bind(property)):
				if value != null:
					movers.run("timer", _spoil.bind(rehearsal, property.name, value))
					await frames(2)
					rehearsal.node.set(property.name, usual)
		_close(rehearsal)


## The scene turns too, so that the end of the frame has a late move to look into.
func _spoil(rehearsal, property, value):
	rehearsal.node.set(property, value)
	rehearsal.rotation.y = 0.1 - rehearsal.rotation.y
	_check_getters(rehearsal.node, "%s = %s" % [property, value], ["get_" + property])


func _open(type):
	var rehearsal = Rehearsal.new(get_tree(), type)
	await rehearsal.open()
	await rehearsal.play_through(range(3))
	return rehearsal


func _close(rehearsal):
	engine_log.warnings.clear()
	rehearsal.free()


func _is_setter(type, method):
	return Stored.properties_of(type).any(func(property): return method == "set_" + property.name)


## Null for what is not made of numbers.
func _value_of(number, info):
	var values = {
		TYPE_FLOAT: number,
		TYPE_VECTOR2: Vector2.ONE * number,
		TYPE_VECTOR3: Vector3(1, 0.7, 1) * number,
	}
	return values.get(info.type)


## Gives `number` to one argument at a time.
func _call_with(rehearsal, method, number):
	var usual = method.args.map(func(info): return _value_of(0.01, info))
	for index in usual.size() if null not in usual else 0:
		var args = usual.duplicate()
		args[index] = _value_of(number, method.args[index])
		var what = "%s(%s)" % [method.name, args]
		check(SoakLimits.is_finite_value(rehearsal.node.callv(method.name, args)), what)
		_check_answers(rehearsal, what)


func _check_answers(rehearsal, what):
	var node = rehearsal.node
	check(rehearsal.play(3).all(SoakLimits.is_finite_value), "the result after " + what)
	_check_getters(node, what)
	check(node.load_state(node.save_state()), "its own state is refused after " + what)


func _check_getters(node, what, left_out = []):
	for method in ClassDB.class_get_method_list(node.get_class(), true):
		if method.name.begins_with("get_") and not method.args and method.name not in left_out:
			var answer = node.call(method.name)
			check(SoakLimits.is_finite_value(answer), "%s() after %s" % [method.name, what])
