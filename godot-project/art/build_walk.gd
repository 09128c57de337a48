extends SceneTree
## Bakes the procedural legs' stride on level ground into the clip that the patrol plays.
##
## Run it after changing the gait or the walker's legs:
##
##     godot --headless --path godot-project --script art/build_walk.gd

const MODEL := preload("../walker/model/model.tscn")
const PATH := "res://walker/model/clips.tres"
const BONES := "Pelvis LeftThigh LeftShin LeftFoot RightThigh RightShin RightFoot"
const STEPS := 30


func _initialize() -> void:
	var model := MODEL.instantiate()
	root.add_child(model)
	await process_frame
	var library := AnimationLibrary.new()
	library.add_animation(&"walk", _bake(model.get_node(^"Skeleton3D") as Skeleton3D))
	var uid := ResourceLoader.get_resource_uid(PATH)
	ResourceSaver.save(library, PATH)
	ResourceSaver.set_uid(PATH, ResourceUID.create_id() if uid == ResourceUID.INVALID_ID else uid)
	quit()


func _bake(skeleton: Skeleton3D) -> Animation:
	var clip := Animation.new()
	clip.length = Gait.PERIOD
	clip.loop_mode = Animation.LOOP_LINEAR
	var bones := BONES.split(" ")
	for bone in bones:
		clip.track_set_path(clip.add_track(Animation.TYPE_ROTATION_3D), "Skeleton3D:" + bone)
	var shift := clip.add_track(Animation.TYPE_POSITION_3D)
	clip.track_set_path(shift, "Skeleton3D:Pelvis")

	var pelvis := skeleton.find_bone("Pelvis")
	for step in STEPS:
		var phase := float(step) / STEPS
		var time := phase * clip.length
		skeleton.set_bone_pose(pelvis, skeleton.get_bone_rest(pelvis) * Gait.get_swing(phase))
		_step(skeleton, "Left", phase)
		_step(skeleton, "Right", fposmod(phase - 0.5, 1.0))
		clip.position_track_insert_key(shift, time, skeleton.get_bone_pose_position(pelvis))
		for track in bones.size():
			var turn := skeleton.get_bone_pose_rotation(skeleton.find_bone(bones[track]))
			clip.rotation_track_insert_key(track, time, turn)
	return clip


func _step(skeleton: Skeleton3D, side: String, phase: float) -> void:
	var swing := minf(phase / Foothold.SWING, 1.0)
	var strides_ahead := smoothstep(0.0, 1.0, swing) - phase - (1.0 - Foothold.SWING) / 2.0
	var sole := Vector3(
		skeleton.get_bone_global_rest(skeleton.find_bone(side + "Foot")).origin.x,
		Foothold.LIFT * sin(swing * PI),
		strides_ahead * Walker.TOP_SPEED * Gait.PERIOD
	)
	Legs.reach(skeleton, side, Transform3D(Basis.IDENTITY, sole))
