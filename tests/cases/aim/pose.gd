extends TestCase
## How the body shares an aim out, whatever the incoming pose does.

const AIMS := [[0, 75], [0, -75], [60, 0], [-60, 40], [60, -75], [-60, 75], [25, -20]]


func test_the_barrel_is_true_whatever_share_the_pose_follows():
	for options in Marksman.rigs():
		for share in [0.0, 0.5, 1.0]:
			var marksman = Marksman.new(self, options)
			var ik = marksman.add_spine_ik()
			marksman.target.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
			each_frame(
				func(t):
					var aim = Vector2(60 * sin(t * 9), 75 * sin(t * 5))
					marksman.target.position = marksman.ahead(20, aim.x, aim.y)
					ik.turn = Marksman.look(aim.x * share, aim.y * share)
			)
			var misses = await record(1.3, marksman.miss)
			check_at_most(Series.worst(misses), 0.05, "miss, %s, %s" % [marksman.title, share])
			stop_movers()
			marksman.dismiss()


func test_a_pose_that_follows_all_the_way_is_not_bent_again():
	var marksman = Marksman.new(self)
	var ik = marksman.add_spine_ik()
	for aim in AIMS:
		ik.turn = Marksman.look(aim[0], aim[1])
		await _check_bends_as_authored(marksman, aim)


func test_a_blend_of_the_animators_poses_is_made_up_and_not_bent_again():
	var marksman = _mannequin()
	if not marksman:
		return
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendSpace1D.new()
	for index in 3:
		var clip = AnimationNodeAnimation.new()
		clip.animation = "Pistol_Aim_" + ["Down", "Neutral", "Up"][index]
		tree.tree_root.add_blend_point(clip, index - 1)
	add(tree, marksman.model).anim_player = ^"../AnimationPlayer"
	for pitch in [-75, -40, 30, 75]:
		for share in [0.5, 1.0]:
			tree.set("parameters/blend_position", share * pitch / (85.0 if pitch > 0 else 89.0))
			marksman.aim(0, pitch)
			await frames(2)
			check_at_most(marksman.miss(), 0.05, "miss at %d°, following %s" % [pitch, share])
		await _check_bends_as_authored(marksman, [0, pitch])


func test_the_chest_and_the_head_turn_as_an_animator_has_them():
	var marksman = _mannequin({"max_pitch": PI / 2})
	if not marksman:
		return
	marksman.arm(marksman.new_gun(0.0))
	marksman.hand.get_child(0).free()
	for clip in ["Pistol_Aim_Up", "Pistol_Aim_Down"]:
		marksman.corrector.active = false
		marksman.hold(clip)
		await frames(2)
		var animated = ["Chest", "Head"].map(marksman.rotation_of)
		marksman.target.jump_to(marksman.muzzle.place() + marksman.muzzle.forward() * 50)
		marksman.hold("Pistol_Aim_Neutral")
		marksman.corrector.active = true
		await seconds(1.5)
		check_at_most(marksman.miss(), 0.05, "miss, as " + clip)
		var gaps = [0, 1].map(
			func(i):
				return Series.difference(animated[i], marksman.rotation_of(["Chest", "Head"][i]))
		)
		check_at_most(gaps[0], 10.0, "the chest's gap from " + clip)
		check_at_most(gaps[1], 25.0, "the head's gap from " + clip)


func test_the_shoulders_and_the_head_take_their_shares():
	for options in Marksman.rigs({"properties": {"head_follow": 1.0}}):
		var marksman = Marksman.new(self, options)
		await frames(2)
		var level = ["Chest", "Head"].map(marksman.rotation_of)
		marksman.aim(0, 60, 100)
		await frames(2)
		check_near(Series.difference(level[0], marksman.rotation_of("Chest")), 36.0, 3.0, "chest")
		check_near(Series.difference(level[1], marksman.rotation_of("Head")), 60.0, 4.0, "head")
		for aim in AIMS:
			marksman.aim(aim[0], aim[1])
			await frames(2)
			check_at_most(marksman.roll(), 5.0, "roll at %s, %s" % [aim, marksman.title])
		marksman.dismiss()


func test_one_arm_aims_and_leaves_the_other_alone():
	for options in Marksman.rigs({"properties": {"arm_share": 0.0, "head_follow": 0.0}}):
		var marksman = Marksman.new(self, options)
		marksman.corrector.bones = [marksman.names.RightArm]
		var turned = Model.watch_changed_bones(marksman.corrector)
		for aim in AIMS:
			marksman.aim(aim[0], aim[1])
			await frames(2)
			check_at_most(marksman.miss(), 0.05, "miss at %s, %s" % [aim, marksman.title])
			check_at_most(marksman.roll(), 5.0, "roll at %s, %s" % [aim, marksman.title])
		check_equal(turned.keys(), [marksman.names.RightArm], "the bones that turned")
		marksman.dismiss()


func test_two_pistols_aim_at_two_targets():
	for options in Marksman.rigs({"properties": {"arm_share": 0.0, "head_follow": 0.0}}):
		var marksman = Marksman.new(self, options)
		marksman.corrector.bones = [marksman.names.RightArm]
		var wrist = marksman.posed("LeftHand")
		var tip = Transform3D(Basis(), wrist.origin + Vector3(0, 0.06, -0.25))
		var muzzle = Probe.under(marksman.parts.LeftHand, wrist.affine_inverse() * tip)
		var second = add(marksman.corrector.duplicate(), marksman.skeleton)
		var target = Probe.under(self, Transform3D(Basis(), marksman.ahead(8, 50, -25)))
		second.bones = [marksman.names.LeftArm]
		second.muzzle_node = second.get_path_to(muzzle)
		second.aim_node = second.get_path_to(target)
		marksman.aim(-45, 30)
		await frames(3)
		check_at_most(marksman.miss(), 0.05, "the right miss, " + marksman.title)
		check_at_most(muzzle.miss(target.place()), 0.05, "the left miss, " + marksman.title)
		check_at_most(absf(muzzle.drawn().basis.x.normalized().y), sin(deg_to_rad(5)), "left roll")
		marksman.dismiss()


func test_a_reload_plays_as_animated_while_the_chest_keeps_its_pitch():
	for options in [{}] + Marksman.rigs().filter(func(it): return it.get("rig") == "mannequin.glb"):
		var marksman = Marksman.new(self, options)
		var twin = Marksman.new(self, options.merged({"properties": {"enabled": false}}))
		marksman.aim(0, 45)
		await seconds(0.3)
		var pitch = func():
			return Series.difference(twin.rotation_of("Chest"), marksman.rotation_of("Chest"))
		var before = pitch.call()
		marksman.corrector.barrel_weight = 0.0
		marksman.corrector.grip_weight = 0.0
		await seconds(0.1)
		for one in [marksman, twin]:
			if options:
				var player = one.model.get_node("AnimationPlayer")
				player.speed_scale = 1.0
				player.play("Pistol_Reload", 0.2)
			else:
				one.model.play_turn("RightForearm", Vector3(1, 1, 0), {0.0: 0, 0.4: -60, 1.5: -70})
		var pitches = await record(0.5, pitch)
		var held = func(one):
			return one.rotation_of("Chest").inverse() * one.rotation_of("RightHand")
		var gaps = await record(
			0.9,
			func():
				pitches.append(pitch.call())
				return Series.difference(held.call(twin), held.call(marksman))
		)
		var drift = Series.worst(pitches.map(func(it): return absf(it - before)))
		check_at_most(drift, 5.0, "the chest's drift, " + marksman.title)
		check_at_most(Series.worst(gaps), 1.0, "the hand's gap from the clip, " + marksman.title)
		marksman.dismiss()
		twin.dismiss()


func test_legs_that_hang_from_the_spine_stay_still():
	var bones = Marksman.BONES.duplicate(true)
	for leg in ["LeftLeg", "RightLeg"]:
		bones[leg][0] = "Spine"
	for pose in [AimCorrector.POSE_AUTO]:
		var properties = {"bones": ["Spine", "Ribs", "Chest"], "aim_pose": pose}
		var marksman = Marksman.new(self, {"bones": bones, "properties": properties})
		var knee = Probe.on_bone(marksman.skeleton, "LeftKnee")
		for aim in AIMS:
			marksman.aim(aim[0], aim[1])
			await frames(2)
			check_near(knee.place(), Vector3(-0.1, 0.5, -0.02), 1e-4, "the knee")
			check_at_most(marksman.miss(), 0.05, "miss")


func test_a_bot_swings_onto_its_target_at_its_turn_speed():
	for options in Marksman.rigs({"properties": {"max_turn_speed": PI}}):
		var marksman = Marksman.new(self, options)
		marksman.aim(-30, 0)
		await frames(5)
		marksman.target.jump_to(marksman.ahead(20, 30, 0))
		check(not marksman.corrector.is_on_target(0.02), "it is on a target that has just jumped")
		var watch = func():
			if absf(marksman.miss() - 1.0) > 0.01:
				var is_on = marksman.corrector.is_on_target(deg_to_rad(1.0))
				check_equal(is_on, marksman.miss() < 1.0, "is_on_target()")
			return marksman.muzzle.forward()
		var barrels = [marksman.muzzle.forward()] + await record(0.4, watch)
		check_at_most(Series.worst_step(barrels), 3.1, "step, " + marksman.title)
		check_at_most(marksman.miss(), 0.05, "miss, " + marksman.title)
		each_tick(func(t): marksman.target.position = marksman.ahead(20, 30 - 90 * t, 20 * t))
		check_at_most(Series.worst(await record(0.5, marksman.miss)), 0.05, "lag")
		stop_movers()
		marksman.dismiss()


func test_a_target_that_outruns_the_shot_does_not_twist_the_body():
	var shot = {"projectile_speed": 10.0, "target_velocity": Vector3(30, 0, 0)}
	var marksman = Marksman.new(self, {"properties": shot})
	await seconds(0.5)
	check_at_most(marksman.miss(), 0.05, "the barrel's angle from the target")
	check(not marksman.corrector.is_on_target(PI), "it is on target")


func test_the_whole_pose_is_the_same_at_any_frame_rate():
	var runs = []
	for fps in [30, 240]:
		set_rates(fps)
		var marksman = Marksman.new(self)
		marksman.add_grip(Vector3(0, -0.03, 0.05))
		marksman.aim(30, 50)
		await frames(3)
		marksman.corrector.barrel_weight = 0.3
		marksman.corrector.grip_weight = 0.2
		marksman.target.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		each_frame(func(t): marksman.target.position = marksman.ahead(20, 30 - 90 * t, 50 - 99 * t))
		var run = await record(0.4, marksman.rotation_of.bind("LeftForearm"))
		runs.append(Series.thin(run, fps / 30))
		stop_movers()
		marksman.dismiss()
	check_at_most(Series.worst_gap(runs[0], runs[1]), 0.25, "the gap")


func _mannequin(properties = {}):
	var options = Marksman.rigs().filter(func(it): return it.get("rig") == "mannequin.glb")
	if options.is_empty():
		return skip("mannequin.glb is not in $BORESIGHT_RIGS")
	return Marksman.new(self, options[0].merged({"properties": properties}))


func _check_bends_as_authored(marksman, aim):
	marksman.corrector.active = false
	await frames(2)
	var animated = marksman.rotation_of("Chest")
	marksman.corrector.active = true
	var moves = []
	for pose in [AimCorrector.POSE_AUTHORED, AimCorrector.POSE_AUTO]:
		marksman.corrector.aim_pose = pose
		marksman.aim(aim[0], aim[1])
		await frames(2)
		moves.append(Series.difference(animated, marksman.rotation_of("Chest")))
	check_at_most(moves[1] - moves[0], 3.0, "the chest's extra move at %s" % [aim])
