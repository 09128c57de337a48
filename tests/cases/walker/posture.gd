extends TestCase
## The torso follows the pelvis's posture, and not its gait.


func test_the_gait_is_taken_out():
	var walkers = []
	for hertz in [0.8, 1.7, 3.0]:
		for way in ["filter", "posture_node", "gait_period"]:
			var mech = Mech.new(self, {"rest_seed": 3})
			if way == "posture_node":
				mech.use_posture_node()
			mech.stabilizer.gait_period = 1 / hertz if way == "gait_period" else 0.0
			each_frame(mech.walk.bind(hertz))
			walkers.append([mech, hertz, way])
	await seconds(8.0)
	var poses = await record(2.5, func(): return walkers.map(func(w): return w[0].torso.drawn()))
	for i in walkers.size():
		var left = _sways(poses.map(func(all): return all[i])) / Vector3(0.2, 0.3, 8)
		var limit = 0.1 if walkers[i][2] == "filter" else 0.01
		check_at_most(
			left[left.max_axis_index()], limit, "share left, %s Hz, %s" % walkers[i].slice(1)
		)


func test_what_the_clip_does_above_the_pelvis_is_steadied_too():
	for bone in ["Waist", "Torso"]:
		for with_node in [false, true]:
			var mech = Mech.new(self)
			if with_node:
				mech.use_posture_node()
			mech.model.play_turn(
				bone, Vector3.BACK, {0.0: 0.0, 0.25: 4.0, 0.75: -4.0, 1.0: 0.0}, true
			)
			await seconds(5.0)
			check_at_most(
				_sways(await record(1.0, mech.torso.drawn)).z / 8, 0.1, "share of roll left"
			)


func test_no_stabilization_rides_the_pelvis():
	var mech = Mech.new(self, {"properties": {"stabilization": 0.0}})
	each_frame(mech.walk)
	check_at_most(Series.worst(await record(1.0, mech.waist_gap)), 1e-4, "gap")
	check_near(_sways(await record(1.0, mech.torso.drawn)).z, 8.0, 0.05, "the roll")


func test_the_waist_never_opens_past_its_limit_and_closes_again():
	for period in [0.0, 1.0]:
		var mech = Mech.new(self, {"properties": {"gait_period": period}})
		await frames(2)
		var crouch = func(t):
			var depth = smoothstep(0, 0.5, t)
			mech.pose_pelvis(Vector3.DOWN * depth, Vector3.RIGHT, 15 * depth)
		each_frame(crouch)
		var samples = await record(8.0, func(): return [mech.waist_gap(), mech.torso.place().y])
		var gaps = samples.map(func(s): return s[0])
		check_at_most(Series.worst(gaps), 0.3 + 1e-5, "gap")
		check_at_most(gaps[-1], 0.002, "gap afterwards")
		var speeds = Series.steps(samples.map(func(s): return s[1]))
		check_at_most(Series.worst_step(speeds) * 60, 1.5, "change of speed in one frame, m/s")
		check_near(Series.difference(mech.torso.forward(), Vector3.FORWARD), 15.0, 0.05, "the lean")
		stop_movers()


func test_a_posture_node_passes_a_crouch_and_a_lean_at_once():
	for marker_basis in ["body", "model", "bone"]:
		var mech = Mech.new(self, {"rest_seed": 5, "armature": Basis(Vector3.RIGHT, -PI / 2)})
		var basis_of = {"body": Basis(), "model": mech.model.basis}
		mech.posture.basis = basis_of.get(
			marker_basis, mech.model.basis * mech.model.rest_of("Pelvis").basis
		)
		mech.use_posture_node()
		await frames(2)
		mech.pose_pelvis(Vector3.DOWN, Vector3.RIGHT, 15)
		mech.posture.position.y -= 1
		mech.posture.basis = Basis(Vector3.LEFT, deg_to_rad(15)) * mech.posture.basis
		await frame()
		check_at_most(mech.waist_gap(), 1e-4, "gap, with the axes of the " + marker_basis)
		check_at_most(Series.difference(mech.torso.forward(), mech.pelvis.forward()), 0.001, "lean")


func test_changing_the_way_of_steadying_does_not_jolt():
	var mech = Mech.new(self)
	each_frame(mech.walk)
	await seconds(0.3)
	var heights = []
	for change in [
		["gait_period", 1.0],
		["gait_period", 0.0],
		["posture_node", mech.stabilizer.get_path_to(mech.posture)],
		["posture_node", ^""],
	]:
		heights += await record(1.25, func(): return mech.torso.place().y)
		mech.stabilizer.set(change[0], change[1])
	heights += await record(1.0, func(): return mech.torso.place().y)
	check_at_most(Series.worst_step(heights), 0.03, "step in metres")


func test_rogue():
	await _check_rig("kaykit_rogue.glb", "Walking_A", "hips", "chest")


func test_toon_soldier():
	await _check_rig("toon_soldier.gltf", "Walk", "Body_2", "Torso")


func test_mech():
	await _check_rig("mech_george.gltf", "Walk", "Body", "Torso", 1.0)


func test_knight():
	await _check_rig("knight_x100.glb", "HumanArmature|Walking", "Body", "Torso")


func test_cesium_man():
	await _check_rig("cesium_man.glb", "Animation", "Skeleton_torso_joint_1", "torso_joint_3")


func test_kenney_soldier():
	await _check_rig("kenney_soldier.glb", "walk", "root", "torso")


## Three copies walk side by side: as animated, with the filter, and with `gait_period`.
func _check_rig(file, clip, pelvis, torso, waist_gap = 0.3):
	var probes = []
	var length = 0.0
	for way in 3:
		var model = RealRig.add_to(self, file)
		if not model:
			return
		length = RealRig.play(model, clip)
		var skeleton = RealRig.skeleton_of(model)
		var rest = (
			skeleton.global_basis * skeleton.get_bone_global_rest(skeleton.find_bone(torso)).basis
		)
		probes.append(Probe.on_bone(skeleton, torso, Transform3D(rest.inverse(), Vector3.ZERO)))
		if way > 0:
			var stabilizer = add(WalkerTorsoStabilizer.new(), skeleton)
			stabilizer.pelvis_bone = pelvis
			stabilizer.torso_bone = torso
			stabilizer.max_waist_gap = waist_gap
			stabilizer.gait_period = length if way == 2 else 0.0
			stabilizer.aim_lock_enabled = false
	await seconds(10.0)
	var poses = await record(
		length * 2, func(): return probes.map(func(probe): return probe.drawn())
	)
	var sways = range(3).map(func(way): return _sways(poses.map(func(all): return all[way])))
	for way in [1, 2]:
		# The filter is meant for strides of 0.8 Hz or faster.
		var limit = 0.02 if way == 2 else 0.1 if length <= 1.25 + 1e-3 else 0.2
		for axis in [[1, "bob", 1e-3], [2, "roll", 0.05]]:
			var animated = sways[0][axis[0]]
			if animated > axis[2]:
				var what = (
					"%s, %.2f s, way %d: share of %s (%.3f) left"
					% [file, length, way, axis[1], animated]
				)
				check_at_most(sways[way][axis[0]] / animated, limit, what)


## The spans of sway and bob in metres, and of roll in degrees.
func _sways(poses):
	return Vector3(
		Series.span(poses.map(func(pose): return pose.origin.x)),
		Series.span(poses.map(func(pose): return pose.origin.y)),
		Series.span(poses.map(func(pose): return rad_to_deg(asin(pose.basis.x.normalized().y))))
	)
