class_name Walker
extends CharacterBody3D
## Walks and turns as its driver says. The stabilizer looks after everything above the waist.

const TOP_SPEED := 4.5

@export var acceleration := 5.0
## Radians a second.
@export var turn_speed := 0.55
@export var stabilizer: WalkerTorsoStabilizer

## From -1 (back) to 1 (forward).
var throttle := 0.0
## From -1 (right) to 1 (left).
var steering := 0.0
var crouching := false
## Metres a second, forward.
var speed := 0.0

@onready var skeleton: Skeleton3D = stabilizer.get_parent()
@onready var sight: Camera3D = $Sight
@onready var cannons: Cannons = $Cannons
@onready var meter: WalkerMeter = $Meter


# The camera rides along, so a move in physics ticks would judder on a fast monitor.
func _process(delta: float) -> void:
	var wanted := throttle * TOP_SPEED * (0.5 if crouching else 1.0)
	speed = move_toward(speed, wanted, acceleration * delta)
	rotate_y(steering * turn_speed * delta)
	velocity = -global_basis.z * speed + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()


func teleport(to: Transform3D) -> void:
	global_transform = to
	speed = 0.0
	stabilizer.reset()
