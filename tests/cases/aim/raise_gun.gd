extends TestCase
## `raise_gun`: one aiming clip is enough to shoot over any other.


func test_a_raised_gun_is_true_over_a_jog_with_the_hands_of_the_aiming_clip():
	for clip in ["Jog", "Idle"]:
		var marksman = Clips.marksman(self, [clip, "Aim"])
		var twin = Clips.marksman(self, ["Aim"])
		var foot = Probe.on_bone(marksman.skeleton, "RightFoot")
		for it in [marksman, twin]:
			it.aim(0, 20)
		await seconds(0.3)
		marksman.corrector.raise_gun = true
		await seconds(1.0)
		check(marksman.corrector.is_aiming(), "it does not aim")
		check_at_most(Series.worst(await record(0.7, marksman.miss)), 0.5, "miss over " + clip)
		for hand in ["RightHand", "LeftHand"]:
			var from_chest = func(it): return it.parts[hand].place() - it.parts.Chest.place()
			check_near(
				from_chest.call(marksman), from_chest.call(twin), 0.08, hand + " over " + clip
			)
		var animated = marksman.skeleton.get_bone_global_pose(
			marksman.skeleton.find_bone("RightFoot")
		)
		check_near(
			foot.place(), marksman.skeleton.global_transform * animated.origin, 1e-4, "the foot"
		)
		marksman.dismiss()
		twin.dismiss()


func test_it_eases_up_and_down_and_leaves_the_clip_as_it_was():
	var marksman = Clips.marksman(self, ["Idle", "Aim"])
	marksman.aim(0, 20)
	await seconds(0.3)
	for raises in [true, false]:
		marksman.corrector.raise_gun = raises
		var barrels = await record(1.2, marksman.muzzle.forward)
		check_at_most(Series.worst_step(barrels), 8.0, "the barrel's largest step")
	check_at_most(Clips.bend(marksman, "RightHand"), 0.01, "turn of the hand afterwards")


func test_with_no_aiming_clip_the_arm_points():
	var marksman = Clips.marksman(self, ["Jog", "Idle"])
	marksman.corrector.raise_gun = true
	marksman.aim(10, 0)
	await seconds(0.5)
	check_at_most(Series.worst(await record(0.7, marksman.miss)), 0.5, "miss")
	var reach = marksman.parts.RightHand.place() - marksman.parts.RightArm.place()
	check_at_most(rad_to_deg(reach.angle_to(marksman.muzzle.forward())), 15.0, "the arm's angle")


func test_a_shooting_clip_keeps_its_kick_while_the_gun_is_raised():
	var marksman = Clips.marksman(self, ["Jog", "Aim", "Shoot"])
	marksman.corrector.raise_gun = true
	marksman.aim(0, 10)
	await seconds(0.5)
	marksman.model.player.play("Shoot")
	await seconds(0.5)
	check_at_least(Series.worst(await record(0.5, marksman.miss)), 10.0, "the kick")
	marksman.model.player.play("Jog", 0.2)
	await seconds(0.1)
	check_at_most(Series.worst(await record(0.6, marksman.miss)), 15.0, "the dip into the jog")


func test_a_rig_with_no_arm_just_aims():
	var model = add(Model.new({"Base": ["", Vector3.ZERO], "Top": ["Base", Vector3.UP]}))
	var muzzle = model.probe("Top", Transform3D(Basis(Vector3.UP, PI), Vector3(0, 1, 0.5)))
	var target = Probe.under(self, Transform3D(Basis(), Vector3(2, 3, 10)))
	var corrector = add(AimCorrector.new(), model.skeleton)
	corrector.bones = ["Top"]
	corrector.muzzle_node = corrector.get_path_to(muzzle)
	corrector.aim_node = corrector.get_path_to(target)
	corrector.raise_gun = true
	await seconds(0.5)
	check_at_most(muzzle.miss(target.place()), 0.05, "miss")
