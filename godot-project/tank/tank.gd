class_name Tank
extends VehicleBody3D
## Drives as its driver says. The TurretAimDrive keeps the gun on what the sight sees.

## Newtons at each wheel.
@export var power := 4500.0
@export var braking := 120.0
@export var max_steering := 0.5

## From -1 (back) to 1 (forward).
var throttle := 0.0
## From -1 (right) to 1 (left).
var turn := 0.0
var firing := false

@onready var drive: TurretAimDrive = $TurretAimDrive
@onready var gun: TurretGun = $TurretGun
@onready var sight: AimRay = $Sight
@onready var _sight_mount: Marker3D = $SightMount


func _ready() -> void:
	sight.global_transform = _sight_mount.global_transform


func _physics_process(delta: float) -> void:
	# A positive force drives a VehicleBody3D along +Z, and this one faces -Z.
	engine_force = -throttle * power
	brake = braking if throttle == 0.0 else 0.0
	steering = move_toward(steering, turn * max_steering, 2.0 * delta)
	if firing:
		gun.fire()


# The sight is top level: it goes where the hull goes, and does not tilt or turn with it.
func _process(_delta: float) -> void:
	sight.position = _sight_mount.global_position


func teleport(to: Transform3D) -> void:
	global_transform = to
	linear_velocity = Vector3.ZERO
	angular_velocity = Vector3.ZERO
	sight.global_transform = _sight_mount.global_transform
	drive.reset()
