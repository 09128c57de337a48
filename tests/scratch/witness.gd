extends Node
## An autoload that watches the character whose camera is current. It prints the worst miss of the
## real muzzle in degrees, and how many debug sketches there are. Then it quits.

const SETTLING_FRAMES := 60
const MEASURED_FRAMES := 60


func _ready() -> void:
	# The demo would play itself, and switch the correction off and on.
	for self_play in get_tree().root.find_children("SelfPlay", "", true, false):
		self_play.set_script(null)
	for i in SETTLING_FRAMES:
		await get_tree().process_frame

	var corrector := _find_corrector()
	var muzzle: Node3D = (
		corrector.get_muzzle_node()
		if corrector.weapon_node
		else corrector.get_node(corrector.muzzle_node)
	)
	var ray: AimRay = corrector.get_node(corrector.aim_node)
	var worst := 0.0
	for i in MEASURED_FRAMES:
		# A browser draws in software, so it is started with no drawing.
		if i == MEASURED_FRAMES - 2:
			RenderingServer.render_loop_enabled = true
		await get_tree().process_frame
		var to_point := ray.get_aim_point() - muzzle.global_position
		var miss := to_point.angle_to(-muzzle.global_basis.z)
		# `maxf` would drop a NaN. This script runs alone in other projects, without `Series`.
		worst = miss if miss > worst or is_nan(miss) else worst
	print("miss ", rad_to_deg(worst))
	print("sketches ", corrector.get_children(true).filter(_shows_lines).size())
	# A browser takes its picture once this frame is drawn.
	await get_tree().process_frame
	get_tree().quit()


func _find_corrector() -> AimCorrector:
	for corrector: AimCorrector in get_tree().root.find_children("*", "AimCorrector", true, false):
		var ray := corrector.get_node(corrector.aim_node) as AimRay
		if ray and ray.get_node_or_null(ray.camera_node) == get_viewport().get_camera_3d():
			return corrector
	return null


func _shows_lines(node: Node) -> bool:
	var view := node as MeshInstance3D
	return view and view.is_visible_in_tree() and view.mesh.get_surface_count() > 0
