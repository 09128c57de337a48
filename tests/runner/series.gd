class_name Series
## Figures from what `TestCase.record` returns. A NaN in a series makes the figure NaN.


static func worst(values):
	return values.reduce(func(a, b): return a if a >= b or is_nan(a) else b)


static func least(values):
	return -worst(values.map(func(value): return -value))


static func span(values):
	return worst(values) - least(values)


## The change in each frame: signed for numbers, and in degrees for directions and rotations.
static func steps(values):
	var changes = []
	for i in range(1, values.size()):
		changes.append(difference(values[i - 1], values[i]))
	return changes


static func worst_step(values):
	return worst(steps(values).map(absf))


static func difference(from, to):
	if from is Vector3:
		return rad_to_deg(from.angle_to(to))
	if from is Quaternion:
		var turn = from.inverse() * to
		return rad_to_deg(2.0 * atan2(Vector3(turn.x, turn.y, turn.z).length(), absf(turn.w)))
	return to - from


## The largest difference between two series at the same index.
static func worst_gap(first, second):
	return worst(range(first.size()).map(func(i): return absf(difference(first[i], second[i]))))


## Every `stride`th value, ending each stride.
static func thin(values, stride):
	return range(stride - 1, values.size(), stride).map(func(i): return values[i])
