extends SceneTree
## Draws the mannequin of `$BORESIGHT_RIGS`: above as its animator posed it, and below as a
## corrector does from the level pose alone. The arguments are the picture's path, and "side" or
## "front".

const PITCHES := [80, 45, -45, -80]
## How far the animator's own poses aim.
const UP := 85.0
const DOWN := -89.0


func _initialize():
	_draw.call_deferred(OS.get_cmdline_user_args())


func _draw(arguments):
	root.size = Vector2i(1000, 700)
	var stage = TestCase.new()
	root.add_child(stage)
	_light(stage)
	for column in PITCHES.size():
		for row in 2:
			var marksman = _armed(stage)
			marksman.position = Vector3(1.75 * (column - 1.5), -2.5 * row, 0)
			marksman.rotation.y = -PI / 2 if arguments[1] == "side" else PI - 0.3
			marksman.aim(0, PITCHES[column], 100)
			if row == 0:
				_animate(marksman, PITCHES[column])
			var label = stage.add(Label3D.new())
			label.text = "%s %+d°" % [["Animator", "Boresight"][row], PITCHES[column]]
			label.modulate = Color.BLACK
			label.outline_size = 0
			label.pixel_size = 0.004
			label.position = marksman.position + Vector3(0, -0.13, 1)
	await stage.frames(10)
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(arguments[0])
	quit()


func _armed(stage):
	var marksman = Marksman.new(
		stage, {"rig": "mannequin.glb", "properties": {"max_pitch": PI / 2}}
	)
	marksman.gun.free()
	marksman.arm(marksman.new_gun(0.0, "Muzzle", 0.35))
	var barrel = stage.add(MeshInstance3D.new(), marksman.gun)
	barrel.mesh = BoxMesh.new()
	barrel.mesh.size = Vector3(0.04, 0.05, 0.28)
	barrel.position = Vector3(0, 0.06, -0.21)
	barrel.material_override = StandardMaterial3D.new()
	barrel.material_override.albedo_color = Color(0.1, 0.1, 0.1)
	return marksman


func _animate(marksman, pitch):
	marksman.corrector.active = false
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendSpace1D.new()
	for index in 3:
		var clip = AnimationNodeAnimation.new()
		clip.animation = "Pistol_Aim_" + ["Down", "Neutral", "Up"][index]
		tree.tree_root.add_blend_point(clip, index - 1)
	marksman.model.add_child(tree)
	tree.anim_player = ^"../AnimationPlayer"
	tree.set("parameters/blend_position", pitch / (UP if pitch > 0 else -DOWN))


func _light(stage):
	var camera = Props.camera(stage, Vector3(0, -0.22, 10))
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 5.15
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.93, 0.94, 0.96)
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.5, 0.5, 0.5)
	stage.add(DirectionalLight3D.new()).rotation = Vector3(-0.6, 0.5, 0)
