class_name Gait
extends Node
## The rhythm of a walk: where the pelvis would stand, and how it swings about that place.

## Seconds for a step with each foot.
const PERIOD := 1.5

@export var walker: Walker
## The stabilizer's `posture_node`. It crouches, but never bobs or sways.
@export var posture: Node3D
@export var crouch_depth := 1.3

## From 0 to 1. The left foot swings in the first half.
var phase := 0.0
## 0 at rest and 1 in full stride.
var effort := 0.0

var _crouch := 0.0

@onready var _standing_height := posture.position.y


## The bob, sway, lean, twist and roll of the pelvis in full stride.
static func get_swing(at_phase: float) -> Transform3D:
	var angle := at_phase * TAU
	var shift := Vector3(-0.25 * sin(angle), -0.2 * cos(2.0 * angle), 0.0)
	var turn := Vector3(0.03 * sin(2.0 * angle), 0.05 * cos(angle), 0.07 * sin(angle))
	return Transform3D(Basis.from_euler(turn), shift)


func _process(delta: float) -> void:
	var pace := maxf(absf(walker.speed) / Walker.TOP_SPEED, absf(walker.steering) * 0.5)
	effort = move_toward(effort, pace, 2.0 * delta)
	phase = fposmod(phase + delta / PERIOD, 1.0)
	_crouch = move_toward(_crouch, float(walker.crouching), 1.5 * delta)
	posture.position.y = _standing_height - crouch_depth * smoothstep(0.0, 1.0, _crouch)


## In the skeleton's space.
func get_pelvis() -> Transform3D:
	return posture.transform * Transform3D.IDENTITY.interpolate_with(get_swing(phase), effort)
