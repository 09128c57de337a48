extends WalkerAct
## Aims, lets go of the stick and walks up a slope in a curve, with each switch off and on.

const MAX_ERROR := 0.05
## How many times better a switch must make what it is there for.
const PLAINLY := 10.0

@export var target: Target

var _point := Vector3.ZERO
var _wander := 0.0
var _miss := 0.0
var _lowest := 0.0
var _highest := 0.0


func play() -> void:
	var bounces: Dictionary[bool, float] = {}
	for stabilized: bool in [false, true]:
		await _walk(stabilized, false)
		var free_wander := _wander
		var free_miss := _miss
		await _walk(stabilized, true)
		bounces[stabilized] = _highest - _lowest
		expect(_wander * PLAINLY < free_wander, "the lock does not plainly hold the sight")
		expect(_miss * PLAINLY < free_miss, "the lock does not plainly hold the barrels")
		expect(_wander <= MAX_ERROR, "the locked sight wandered by %.3f°" % _wander)
		expect(_miss <= MAX_ERROR, "the locked barrels missed by %.3f°" % _miss)
	expect(bounces[true] * PLAINLY < bounces[false], "the stabilized sight is not plainly steadier")


func _walk(stabilized: bool, locked: bool) -> void:
	await board(stabilized, locked)
	await track(target, 1.5)
	await wait(1.0)
	_point = _find_point_in_sight()
	_wander = 0.0
	_miss = 0.0
	_lowest = INF
	_highest = -INF
	walker.meter.measured.connect(_sample)
	await hold(3.0, [&"move_forward"])
	await hold(0.7, [&"move_forward", &"move_left"])
	await hold(1.3, [&"move_forward"])
	walker.meter.measured.disconnect(_sample)

	var switches := ["on, " if stabilized else "off,", "on: " if locked else "off:"]
	var results := [_wander, _highest - _lowest, _miss]
	var line := "Stabilization %s lock %s sight wanders %6.3f°, bounces %.3f m; barrels miss %6.3f°"
	print(line % (switches + results))
	expect(walker.position.y > start.position.y + 1.0, "the walker did not climb the slope")


func _find_point_in_sight() -> Vector3:
	var sight := walker.sight
	var far := sight.to_global(Vector3.FORWARD * sight.far)
	var query := PhysicsRayQueryParameters3D.create(sight.global_position, far, 1)
	var hit := sight.get_world_3d().direct_space_state.intersect_ray(query)
	var collider: Object = hit.get("collider")
	expect(collider == target, "the sight is not on the target")
	return hit.get("position", far)


func _sample() -> void:
	var sight := walker.sight.global_transform
	var height := walker.to_local(sight.origin).y
	_wander = Extremes.largest(
		[_wander, rad_to_deg((-sight.basis.z).angle_to(_point - sight.origin))]
	)
	_miss = Extremes.largest([_miss, rad_to_deg(walker.meter.get_miss(_point))])
	_lowest = Extremes.smallest([_lowest, height])
	_highest = Extremes.largest([_highest, height])
