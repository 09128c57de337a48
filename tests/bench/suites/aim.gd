extends BenchSuite
## 500 animated characters, each with a moving target, all in a camera's view.

const COUNT := 500
const CHEST: PackedStringArray = ["Chest"]
const WALL_DISTANCE := 12.0

var _crowd: Array[BenchFigure] = []
var _rays: Dictionary[BenchFigure, AimRay] = {}
var _time := 0.0


func _process(delta: float) -> void:
	_time += delta
	var place := Vector3(sin(_time * 2.0), 1.5 + 0.5 * cos(_time * 3.0), 8.0)
	for figure: BenchFigure in _crowd:
		figure.target.position = place


func run() -> void:
	_build()
	print("\nAim: %d skeletons of %d bones" % [COUNT, _crowd[0].skeleton.get_bone_count()])
	var spine := BenchHumanoid.SPINE
	var variants: Dictionary[String, Callable] = {
		"Empty modifier": add_empty_modifier,
		"AimCorrector, 1 bone": _add_corrector.bind(CHEST, false),
		"AimCorrector, 3 bones": _add_corrector.bind(spine, false),
		"AimCorrector and AimRay, 1 bone": _add_corrector.bind(CHEST, true),
		"AimCorrector and AimRay, 3 bones": _add_corrector.bind(spine, true),
		"1 LookAtModifier3D": _add_look_ats.bind(CHEST, false),
		"3 LookAtModifier3D": _add_look_ats.bind(spine, false),
		"3 LookAtModifier3D, sharing the turn": _add_look_ats.bind(spine, true),
		"Typed GDScript, 1 bone": _add_script.bind(CHEST),
		"Typed GDScript, 3 bones": _add_script.bind(spine),
	}
	await compare(_crowd, variants, _miss)
	print_ratio("AimCorrector, 3 bones", "3 LookAtModifier3D")
	print_ratio("AimCorrector, 3 bones", "3 LookAtModifier3D, sharing the turn")
	print_ratio("AimCorrector, 3 bones", "1 LookAtModifier3D")
	print_ratio("AimCorrector, 3 bones", "Typed GDScript, 3 bones")


func _build() -> void:
	for index: int in COUNT:
		var figure := BenchHumanoid.new()
		figure.position.x = index - COUNT / 2.0
		add_child(figure)
		_crowd.append(figure)
	var camera := Camera3D.new()
	camera.position.z = COUNT
	add_child(camera)
	add_wall(WALL_DISTANCE)


func _miss(figure: BenchFigure) -> float:
	if is_instance_valid(_rays.get(figure)):
		return figure.miss(_rays[figure].global_position + Vector3.BACK * WALL_DISTANCE)
	return figure.miss(figure.target.global_position)


func _add_corrector(figure: BenchFigure, bones: PackedStringArray, with_ray: bool) -> void:
	var aim := figure.target
	if with_ray:
		_rays[figure] = AimRay.new()
		aim = _rays[figure]
		aim.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 1.6, 0))
		figure.add_extra(aim, figure)
	var corrector := AimCorrector.new()
	corrector.bones = bones
	corrector.aim_node = aim.get_path()
	corrector.muzzle_node = figure.muzzles[0].get_path()
	figure.add_extra(corrector, figure.skeleton)


## At full influence, which is their cheapest, the lowest bone makes the whole turn. To share it
## along the spine as `AimCorrector` does, the lower ones need less.
func _add_look_ats(figure: BenchFigure, bones: PackedStringArray, sharing: bool) -> void:
	for bone: String in bones:
		var look_at_modifier := LookAtModifier3D.new()
		figure.add_extra(look_at_modifier, figure.skeleton)
		look_at_modifier.bone_name = bone
		if sharing:
			look_at_modifier.influence = 1.0 / (bones.size() - bones.find(bone))
		look_at_modifier.target_node = look_at_modifier.get_path_to(figure.target)


func _add_script(figure: BenchFigure, bones: PackedStringArray) -> void:
	figure.add_extra(ScriptAim.new(figure, bones), figure.skeleton)
