class_name Character
extends CharacterBody3D
## Runs and looks where its controls say. The body takes the yaw, and the AimRay the pitch.

@export var run_speed := 4.2
@export var acceleration := 28.0

@onready var controls: Controls = $Controls
@onready var aim_ray: AimRay = $AimRay
@onready var weapons: Weapons = $Weapons
@onready var miss_meter: MissMeter = $MissMeter


func _ready() -> void:
	controls.yaw = rotation.y


func _process(_delta: float) -> void:
	rotation.y = controls.yaw
	aim_ray.rotation.x = controls.pitch


func _physics_process(delta: float) -> void:
	var wanted := basis * Vector3(controls.move.x, 0.0, controls.move.y) * run_speed
	wanted.y = velocity.y
	velocity = velocity.move_toward(wanted, acceleration * delta) + get_gravity() * delta
	move_and_slide()


func teleport(to: Transform3D) -> void:
	global_position = to.origin
	velocity = Vector3.ZERO
	controls.yaw = to.basis.get_euler().y
	weapons.corrector.reset()


## The yaw (x) and pitch (y) that are left to turn until the aim is on `point`.
func get_turn_to(point: Vector3) -> Vector2:
	var wanted := Basis.looking_at(point - aim_ray.get_aim_origin()).get_euler()
	return Vector2(angle_difference(controls.yaw, wanted.y), wanted.x - controls.pitch)
