extends FighterAct
## Measures how far planted feet slide in a slash: with a lunge at an even pace, and with the warp.

const DISTANCES: Array[float] = [1.8, 2.3, 2.8, 3.3, 3.8]
## An ankle below this height is planted. At rest it is 0.1 m up.
const PLANTED := 0.11

## Faces the dummy.
@export var mark: Node3D
@export var dummy: Dummy

var _feet: Dictionary[String, Vector3] = {}
var _slides: Dictionary[String, float] = {}

@onready var _skeleton: Skeleton3D = fighter.get_node(^"Trooper/Skeleton3D")
@onready var _slash: AttackState = fighter.get_node(^"States/Slash")


func play() -> void:
	await switch_correction(true)
	for state: AttackState in fighter.states.find_children("*", "StrikeState"):
		_check_travel(state)
	var warp := _slash.aim_assist_parameters
	var lunge: AimAssistParameters = warp.duplicate()
	lunge.max_lunge += lunge.root_travel
	lunge.root_travel = 0.0
	expect(await _measure("Lunge", lunge) > 0.5, "the feet don't slide in a lunge")
	expect(await _measure("Warp", warp) < 0.05, "the feet slide in a warp")


func _check_travel(state: AttackState) -> void:
	var parameters := state.aim_assist_parameters
	if parameters.root_travel > 0.0:
		var travel := Boresight.measure_root_travel(
			fighter.animations, state.clip, parameters.hit_time
		)
		var error := absf(travel - parameters.root_travel)
		expect(error < 0.005, "the clip of %s travels %.3f m" % [state.name, travel])


## The mean slide from the button to the blow, of whichever foot slides more.
func _measure(title: String, parameters: AimAssistParameters) -> float:
	_slash.aim_assist_parameters = parameters
	var slide := 0.0
	var error := 0.0
	var landed := 0
	for distance in DISTANCES:
		var spot := dummy.global_position + mark.global_basis.z * distance
		await stand_at(Transform3D(mark.global_basis, spot))
		await wait(0.1)
		_feet.clear()
		_slides = {"LeftFoot": 0.0, "RightFoot": 0.0}
		_skeleton.skeleton_updated.connect(_note_feet)
		var hits := dummy.hits
		await tap(&"attack")
		await wait(parameters.hit_time + 0.1)
		_skeleton.skeleton_updated.disconnect(_note_feet)
		landed += dummy.hits - hits
		slide += Extremes.largest([_slides["LeftFoot"], _slides["RightFoot"]]) / DISTANCES.size()
		error = Extremes.largest([error, absf(get_gap_to(dummy) - parameters.reach)])
	var figures := [title, slide, landed, DISTANCES.size(), error]
	print("%s: planted feet slid %.3f m; %d of %d landed, at most %.3f m off reach" % figures)
	expect(landed == DISTANCES.size() and error < 0.05, title + " did not end at reach")
	return slide


func _note_feet() -> void:
	for foot in _slides:
		var pose := _skeleton.get_bone_global_pose(_skeleton.find_bone(foot))
		var place := _skeleton.to_global(pose.origin)
		if place.y - mark.global_position.y > PLANTED:
			_feet.erase(foot)
			continue
		if foot in _feet:
			_slides[foot] += (place - _feet[foot]).slide(Vector3.UP).length()
		_feet[foot] = place
