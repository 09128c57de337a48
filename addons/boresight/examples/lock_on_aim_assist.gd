extends Node3D
## Locks on, switches from target to target, and faces the one that is locked.

var _direction := Vector2.RIGHT

@onready var _player: Node3D = $Player
@onready var _lock_on: LockOnAimAssist = $Player/LockOnAimAssist
@onready var _marker: Node3D = $Marker


func _process(_delta: float) -> void:
	_marker.visible = _lock_on.is_locked()
	if _lock_on.is_locked():
		var point := _lock_on.get_target_point()
		_marker.global_position = point + Vector3.UP * 0.7
		_player.look_at(Vector3(point.x, 0.0, point.z))


## In a game, a button calls try_lock(), and a flick of the stick calls switch_target().
func _switch() -> void:
	if not _lock_on.is_locked():
		_lock_on.try_lock()
	elif not _lock_on.switch_target(_direction):
		_direction = -_direction
