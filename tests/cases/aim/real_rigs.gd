extends TestCase
## Imported characters, with `bones` and both axes left empty, aimed by the spine alone.


func test_rogue():
	await _check_rig(
		"kaykit_rogue.glb", "2H_Ranged_Shooting", ["spine", "chest"], "2H_Crossbow", Vector3.BACK
	)


func test_toon_soldier():
	await _check_rig(
		"toon_soldier.gltf", "Run_Shoot", ["Hips", "Abdomen", "Torso"], "AK", Vector3.RIGHT
	)


func test_mech():
	await _check_rig("mech_george.gltf", "Walk_Holding", ["Torso", "Chest", "Neck"], "PalmI.R")


func test_knight():
	await _check_rig(
		"knight_x100.glb", "HumanArmature|Walking", ["Hips", "Abdomen", "Torso"], "Palm.R"
	)


func test_cesium_man():
	var spine = ["Skeleton_torso_joint_2", "torso_joint_3"]
	await _check_rig("cesium_man.glb", "Animation", spine, "Skeleton_arm_joint_R__3_")


func test_kenney_soldier():
	await _check_rig("kenney_soldier.glb", "holding-right", ["torso"], "arm-right")


## `holder` is the rig's own weapon, with its barrel along `axis`, or else the bone to put a gun on.
func _check_rig(file, clip, spine, holder, axis = null):
	var model = RealRig.add_to(self, file)
	if not model:
		return
	if file.begins_with("knight"):
		# A copy has no owner to tell where the model begins.
		var original = model
		model = add(original.duplicate())
		original.free()
	model.rotation.y = 0.7
	model.reset_physics_interpolation()
	var skeleton = RealRig.skeleton_of(model)
	var length = RealRig.play(model, clip)
	var muzzle = _muzzle_of(model, holder, axis) if axis else await _give_gun(model, holder)
	var target = Probe.under(self)
	var corrector = add(AimCorrector.new(), skeleton)
	corrector.aim_clips = [clip]
	corrector.max_angle = deg_to_rad(35)
	corrector.arm_share = 0.0
	corrector.head_follow = 0.0
	corrector.aim_node = corrector.get_path_to(target)
	corrector.muzzle_node = corrector.get_path_to(muzzle)
	var turned = Model.watch_changed_bones(corrector)

	await frame()
	var height = muzzle.place().y
	for pose in [AimCorrector.POSE_AUTHORED, AimCorrector.POSE_AUTO]:
		corrector.aim_pose = pose
		for distance in [5.0, 50.0]:
			var way = Vector3.BACK
			if pose == AimCorrector.POSE_AUTO:
				way = Basis.from_euler(Vector3(-0.6, 0.6, 0)) * way
			target.jump_to(model.basis * (way * distance + Vector3.UP * height))
			corrector.reset()
			var sample = func(): return [muzzle.miss(target.place()), corrector.get_needed_angle()]
			var samples = await record(maxf(length, 0.5), sample)
			var needed = rad_to_deg(Series.worst(samples.map(func(s): return s[1])))
			var what = "%s, pose %d, %d m, needing %.1f°" % [file, pose, distance, needed]
			check_at_most(Series.worst(samples.map(func(s): return s[0])), 0.05, what)
	check_equal(turned.keys(), spine, "the bones that turned")


## At the front of the weapon's mesh.
func _muzzle_of(model, weapon, axis):
	var mesh = model.find_children(weapon, "MeshInstance3D")[0]
	var box = mesh.get_aabb()
	var tip = box.get_center() + axis * box.size / 2
	return Probe.under(mesh, Transform3D(Basis.looking_at(axis), tip))


## A gun that points straight ahead. These clips swing their arms, so they are held still.
func _give_gun(model, bone):
	var hand = Probe.on_bone(RealRig.skeleton_of(model), bone)
	model.find_children("*", "AnimationPlayer", true, false)[0].speed_scale = 0.0
	await frames(2)
	var barrel = (hand.drawn().basis.inverse() * model.basis.z).normalized()
	barrel /= hand.drawn().basis.get_scale().x
	return Probe.under(
		hand, Transform3D(Basis.looking_at(barrel, barrel.cross(Vector3.ONE)), barrel * 0.3)
	)
