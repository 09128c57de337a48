class_name Character
extends CharacterBody3D
## Runs and looks where its controls say. The body snaps to the nearest of eight directions, and
## the AimRay takes the rest of the aim. The RootOffsetModifier hides the snap.

const FACING_STEP := TAU / 8.0

@export var run_speed := 4.2
@export var sprint_speed := 6.5
@export var jump_speed := 4.5
@export var acceleration := 28.0

@onready var controls: Controls = $Controls
@onready var aim_ray: AimRay = $AimRay
@onready var root_offset: RootOffsetModifier = $Trooper/Skeleton3D/RootOffsetModifier
@onready var weapons: Weapons = $Weapons
@onready var lock_on: LockOn = $LockOn
@onready var miss_meter: MissMeter = $MissMeter


func _ready() -> void:
	controls.yaw = rotation.y


func _process(_delta: float) -> void:
	rotation.y = snappedf(controls.yaw, FACING_STEP)
	aim_ray.rotation = Vector3(controls.pitch, controls.yaw - rotation.y, 0.0)


func _physics_process(delta: float) -> void:
	if controls.jumping and is_on_floor():
		velocity.y = jump_speed
	var run := (
		controls.move.rotated(-controls.yaw) * (sprint_speed if is_sprinting() else run_speed)
	)
	var wanted := Vector3(run.x, velocity.y, run.y)
	velocity = velocity.move_toward(wanted, acceleration * delta) + get_gravity() * delta
	move_and_slide()


## It sprints only forward, and slows to a run to shoot.
func is_sprinting() -> bool:
	return controls.sprinting and controls.move.y < -0.5 and not controls.firing


func teleport(to: Transform3D) -> void:
	global_position = to.origin
	velocity = Vector3.ZERO
	controls.yaw = to.basis.get_euler().y
	aim_ray.reset()
	root_offset.reset()
	weapons.corrector.reset()


## The yaw (x) and pitch (y) that are left to turn until the aim is on `point`.
func get_turn_to(point: Vector3) -> Vector2:
	var wanted := Basis.looking_at(point - aim_ray.get_aim_origin()).get_euler()
	return Vector2(angle_difference(controls.yaw, wanted.y), wanted.x - controls.pitch)
