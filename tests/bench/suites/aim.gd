extends BenchSuite
## 500 animated characters, each with a moving target, all in a camera's view.

const COUNT := 500
const CHEST: PackedStringArray = ["Chest"]
const WALL_DISTANCE := 12.0

var _crowd: Array[BenchFigure] = []
var _rays: Dictionary[BenchHumanoid, AimRay] = {}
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
		"Least turn of the spine": add_least_turn.bind(spine[0]),
		"AimCorrector, 1 bone": _add_corrector.bind(CHEST, false),
		"AimCorrector, 3 bones": _add_corrector.bind(spine, false),
		"AimCorrector and AimRay, 3 bones": _add_corrector.bind(spine, true),
		"The same, beyond lod_distance": _add_far_corrector,
		"AimCorrector, 3 bones, projectile": _add_launcher,
		"AimCorrector, whole pose": _add_whole_pose,
		"4 LookAtModifier3D and a TwoBoneIK3D": _add_engine_pose,
		"1 LookAtModifier3D": _add_look_ats.bind(CHEST, false),
		"3 LookAtModifier3D": _add_look_ats.bind(spine, false),
		"3 LookAtModifier3D, sharing the turn": _add_look_ats.bind(spine, true),
		"Typed GDScript, 3 bones": _add_script.bind(spine),
		"The bare solve in typed GDScript": _add_bare_script.bind(spine),
	}
	await compare(_crowd, variants, _miss)
	for variant: String in ["AimCorrector, 3 bones", "Least turn of the spine"]:
		var is_charted := variant.begins_with("Aim")
		print_ratio(variant, "3 LookAtModifier3D", is_charted)
		print_ratio(variant, "3 LookAtModifier3D, sharing the turn", is_charted)
		print_ratio(variant, "Typed GDScript, 3 bones", is_charted)
		print_ratio(variant, "The bare solve in typed GDScript")
		print_ratio(variant, "1 LookAtModifier3D")
	print_ratio("AimCorrector, whole pose", "4 LookAtModifier3D and a TwoBoneIK3D", true)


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


func _miss(figure: BenchHumanoid) -> float:
	if is_instance_valid(_rays.get(figure)):
		return figure.miss(_rays[figure].global_position + Vector3.BACK * WALL_DISTANCE)
	return figure.miss(figure.target.global_position)


func _add_corrector(figure: BenchHumanoid, bones: PackedStringArray, with_ray: bool) -> void:
	if with_ray:
		_rays[figure] = figure.add_ray()
	figure.add_corrector(_rays[figure] if with_ray else figure.target).bones = bones


func _add_far_corrector(figure: BenchHumanoid) -> void:
	_rays[figure] = figure.add_ray()
	figure.add_corrector(_rays[figure]).lod_distance = 50.0


func _add_launcher(figure: BenchHumanoid) -> void:
	var corrector := figure.add_corrector(figure.target)
	corrector.projectile_speed = 25.0
	corrector.projectile_gravity = Vector3.DOWN * 9.8
	corrector.projectile_damping = 0.1


func _add_whole_pose(figure: BenchHumanoid) -> void:
	var corrector := figure.add_default_corrector(figure.target)
	corrector.grip_node = figure.add_grip().get_path()


func _add_engine_pose(figure: BenchHumanoid) -> void:
	figure.add_engine_pose()


func _add_look_ats(figure: BenchHumanoid, bones: PackedStringArray, sharing: bool) -> void:
	figure.add_look_ats(bones, sharing)


func _add_script(figure: BenchFigure, bones: PackedStringArray) -> void:
	figure.add_extra(ScriptAim.new(figure, bones), figure.skeleton)


func _add_bare_script(figure: BenchFigure, bones: PackedStringArray) -> void:
	figure.add_extra(BareAim.new(figure, bones), figure.skeleton)
