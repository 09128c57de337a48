class_name ScriptWalker
extends SkeletonModifier3D
## The method of `WalkerTorsoStabilizer` in typed GDScript, at its default settings: the posture
## filter and waist limit, the lazy torso, the lock, the smoothed range, the sight and two gimbals.
##
## It is written for speed: nodes and indices are found once, the muzzles' offsets are taken as
## fixed, the rig as unscaled with unrotated rests, and nothing is checked.

const FREQUENCY := 1.678347 / 1.25
const MAX_GAP := 0.3
const FREE_GAP := MAX_GAP * 0.8
const WINDOW := deg_to_rad(35.0)
const GAIN := 3.0
const MAX_SPEED := deg_to_rad(80.0)
const DEAD_BAND := deg_to_rad(3.0)
const MIN_PITCH := deg_to_rad(-45.0)
const MAX_PITCH := deg_to_rad(60.0)

var _skeleton: Skeleton3D
var _sight: Node3D
var _torso: int
var _waist: int
var _rings: PackedInt32Array
var _guns: PackedInt32Array
var _muzzle_offsets: Array[Transform3D] = []
var _query := PhysicsRayQueryParameters3D.new()

var _started := false
var _place: Vector3
var _place_speed: Vector3
var _turn: Quaternion
var _turn_speed := Quaternion(0, 0, 0, 0)
var _aim := Vector2.ZERO
var _input := Vector2.ZERO
var _direction: Vector3
var _steering := 0.0
var _locked := false
var _point: Vector3
var _torso_yaw := 0.0
var _range_wait := randf() * 0.1
var _log_goal: float
var _log_range: float


func _init(figure: BenchWalker) -> void:
	_skeleton = figure.skeleton
	_sight = figure.sight
	_torso = _skeleton.find_bone("Torso")
	_waist = _skeleton.get_bone_parent(_torso)
	for muzzle: Node3D in figure.muzzles:
		_guns.append((muzzle.get_parent() as BoneAttachment3D).bone_idx)
		_rings.append(_skeleton.get_bone_parent(_guns[-1]))
		_muzzle_offsets.append(muzzle.transform)


func add_aim_input(yaw: float, pitch: float) -> void:
	_input += Vector2(yaw, pitch)


func _process_modification_with_delta(delta: float) -> void:
	var legs := _skeleton.global_transform
	var torso := _steady(_skeleton.get_bone_global_pose(_torso), delta)
	var eye := legs * (torso.origin + torso.basis.y.rotated(Vector3.UP, _torso_yaw))
	_hold_aim(legs.basis, eye, delta)
	_follow(delta)
	torso.basis = torso.basis.rotated(Vector3.UP, _torso_yaw)
	_skeleton.set_bone_pose(_torso, _skeleton.get_bone_global_pose(_waist).inverse() * torso)

	var view := legs.basis * Basis.from_euler(Vector3(_aim.y, _aim.x + PI, 0))
	_direction = -view.z
	_sight.global_transform = Transform3D(view, eye)
	var target := (eye + _direction * _measure_range(eye, delta)) * legs
	for arm: int in _guns.size():
		_aim_gimbal(arm, target)
	_started = true


func _steady(torso: Transform3D, delta: float) -> Transform3D:
	var turn := torso.basis.get_rotation_quaternion()
	if not _started:
		_place = torso.origin
		_turn = turn
	if turn.dot(_turn) < 0.0:
		turn = -turn
	var decay := exp(-FREQUENCY * delta)
	var offset := _place - torso.origin
	var push := (_place_speed + offset * FREQUENCY) * delta
	_place = torso.origin + (offset + push) * decay
	_place_speed = (_place_speed - push * FREQUENCY) * decay
	var turn_offset := _turn - turn
	var turn_push := (_turn_speed + turn_offset * FREQUENCY) * delta
	_turn = turn + (turn_offset + turn_push) * decay
	_turn_speed = (_turn_speed - turn_push * FREQUENCY) * decay

	var shift := _place - torso.origin
	var gap := shift.length()
	if gap > FREE_GAP:
		var cushion := MAX_GAP - FREE_GAP
		shift *= (MAX_GAP - cushion * exp((FREE_GAP - gap) / cushion)) / gap
	return Transform3D(Basis(_turn.normalized()), torso.origin + shift)


func _hold_aim(legs: Basis, eye: Vector3, delta: float) -> void:
	_steering -= delta
	if _input != Vector2.ZERO:
		_steering = 0.1
		_locked = false
	if _started:
		var toward := (_point - eye if _locked else _direction) * legs
		_aim = Vector2(
			atan2(toward.x, toward.z), atan2(toward.y, Vector2(toward.x, toward.z).length())
		)
	_aim += _input
	_input = Vector2.ZERO
	if _aim.y < MIN_PITCH or _aim.y > MAX_PITCH:
		_aim.y = clampf(_aim.y, MIN_PITCH, MAX_PITCH)
		_locked = false


func _follow(delta: float) -> void:
	var error := angle_difference(_torso_yaw, _aim.x)
	var beyond := absf(error) - DEAD_BAND
	if beyond > 0.0:
		var flat_out := clampf((beyond - MAX_SPEED / GAIN) / MAX_SPEED, 0.0, delta)
		beyond = (beyond - MAX_SPEED * flat_out) * exp(-GAIN * (delta - flat_out))
		_torso_yaw = _aim.x - signf(error) * minf(beyond + DEAD_BAND, WINDOW)


func _measure_range(eye: Vector3, delta: float) -> float:
	_range_wait -= delta
	var wants_point := not _locked and _steering <= 0.0
	if _range_wait <= 0.0 or wants_point or not _started:
		_range_wait = fposmod(_range_wait, 0.1)
		_query.from = eye
		_query.to = eye + _direction * 1000.0
		var hit := get_world_3d().direct_space_state.intersect_ray(_query)
		var point: Vector3 = hit.get("position", _query.to)
		_log_goal = log(clampf(eye.distance_to(point), 10.0, 1000.0))
		if wants_point:
			_point = point
			_locked = true
	_log_range = lerpf(_log_goal, _log_range, pow(0.5, delta / 0.1)) if _started else _log_goal
	return exp(_log_range)


## The barrels are toed in, so the yaw's plane depends on the distance, and it takes two rounds.
func _aim_gimbal(arm: int, target: Vector3) -> void:
	var ring := _skeleton.get_bone_global_pose(_rings[arm])
	var gun := _skeleton.get_bone_pose(_guns[arm])
	var muzzle := gun * _muzzle_offsets[arm]
	var barrel := -muzzle.basis.z
	var nearest := (muzzle.origin - gun.origin).slide(barrel)
	var goal := target * ring
	var unyawed := goal
	var on_barrel: Vector3
	var yaw: float
	for attempt: int in 2:
		on_barrel = (
			nearest
			+ barrel * sqrt(unyawed.distance_squared_to(gun.origin) - nearest.length_squared())
		)
		yaw = (
			atan2(goal.x, goal.z)
			- asin((on_barrel.x + gun.origin.x) / Vector2(goal.x, goal.z).length())
		)
		unyawed = goal.rotated(Vector3.UP, -yaw)
	unyawed -= gun.origin
	var pitch := Vector2(on_barrel.y, on_barrel.z).angle_to(Vector2(unyawed.y, unyawed.z))
	var ring_turn := _skeleton.get_bone_pose_rotation(_rings[arm]) * Quaternion(Vector3.UP, yaw)
	_skeleton.set_bone_pose_rotation(_rings[arm], ring_turn)
	var gun_turn := Quaternion(Vector3.RIGHT, pitch) * gun.basis.get_rotation_quaternion()
	_skeleton.set_bone_pose_rotation(_guns[arm], gun_turn)
