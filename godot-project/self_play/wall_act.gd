extends Act
## Runs into a wall, along it and back, without `avoid_walls` and then with it.

## Less than a frame of running. The gun is lowered at a limited speed, so it can lag that much.
const MAX_DEPTH := 0.05
const MIN_UNAVOIDED_DEPTH := 0.2
const MAX_GRIP_GAP := 0.005
const MAX_MISS := deg_to_rad(0.05)

@export var start: Node3D
## A box.
@export var wall: CollisionShape3D

var _depth := 0.0
var _grip_gap := 0.0


func play() -> void:
	await _run(false)
	expect(_depth > MIN_UNAVOIDED_DEPTH, "the rifle does not reach into the wall by itself")
	await _run(true)
	expect(_depth <= MAX_DEPTH, "the muzzle went into the wall")
	expect(_grip_gap <= MAX_GRIP_GAP, "the left hand left the gun at the wall")
	expect(player.miss_meter.miss <= MAX_MISS, "the gun did not come up again")


func _run(avoid: bool) -> void:
	player.weapons.corrector.avoid_walls = avoid
	place_player(start)
	player.controls.pitch = 0.0
	await wait(0.5)
	_depth = 0.0
	_grip_gap = 0.0
	get_tree().process_frame.connect(_sample)
	await hold(1.5, [&"move_forward"])
	var drawn_in := player.weapons.corrector.get_wall_avoidance()
	if avoid:
		expect(_find_depth() <= 0.0, "the muzzle stays in the wall")
	await hold(0.3, [&"move_forward", &"move_right"])
	await hold(0.5, [&"move_back"])
	await wait(1.5)
	get_tree().process_frame.disconnect(_sample)
	var text := "avoid_walls %s the muzzle is up to %.1f cm inside; drawn in %.2f; grip gap %.2f mm"
	print(text % ["on: " if avoid else "off:", _depth * 100.0, drawn_in, _grip_gap * 1000.0])


func _sample() -> void:
	_depth = Extremes.largest([_depth, _find_depth()])
	_grip_gap = Extremes.largest([_grip_gap, player.miss_meter.grip_gap])


## How far the muzzle is inside the wall. It is negative outside.
func _find_depth() -> float:
	var muzzle := wall.to_local(player.weapons.gun.muzzle.global_position)
	var inside := (wall.shape as BoxShape3D).size / 2.0 - muzzle.abs()
	return inside[inside.min_axis_index()]
