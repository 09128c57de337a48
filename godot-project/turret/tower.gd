class_name Tower
extends StaticBody3D
## Fires whenever its gun is on target. The lock picks the drone, and the drive leads it.

const TOLERANCE := deg_to_rad(0.5)

@onready var drive: TurretAimDrive = $TurretAimDrive
@onready var lock_on: LockOnAimAssist = $LockOnAimAssist
@onready var gun: TurretGun = $TurretGun


func _ready() -> void:
	lock_on.target_filter = _can_reach


func _physics_process(_delta: float) -> void:
	if drive.is_on_target(TOLERANCE):
		gun.fire()


func _can_reach(target: Node3D) -> bool:
	return drive.can_reach(target.global_position)
