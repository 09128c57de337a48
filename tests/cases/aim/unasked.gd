extends TestCase
## What a corrector gets right with only its references set.


func test_turned_hips_or_a_gun_held_askew_do_not_count_against_the_cap():
	for case in [["Hips", Vector3.UP, 45], ["RightHand", Vector3.UP, -35]]:
		var marksman = Marksman.new(self)
		marksman.aim(0, 20)
		await seconds(0.3)
		_pose(marksman, case)
		await seconds(1.0)
		check_at_most(marksman.miss(), 0.05, "miss with %s" % [case])
		check_equal(marksman.corrector.get_status(), AimCorrector.STATUS_OK, "the status")
		marksman.dismiss()


func test_a_gun_that_is_held_a_little_low_is_lifted_by_the_arms():
	var marksman = Marksman.new(self)
	_pose(marksman, ["RightArm", Vector3.RIGHT, 19])
	marksman.aim(0, 0)
	await seconds(0.3)
	check_at_most(marksman.miss(), 0.05, "miss")
	check_at_most(Clips.bend(marksman), 8.0, "the chest's lean")


func test_the_spine_never_twists_past_max_yaw():
	var marksman = Marksman.new(self)
	for yaw in [-110, -85, 85, 110]:
		marksman.aim(yaw, 0)
		await frames(3)
		check_at_most(Clips.bend(marksman), 70.5, "the twist for an aim at %d°" % yaw)
		check_equal(marksman.corrector.get_status(), AimCorrector.STATUS_CAPPED, "the status")


func test_an_unseen_character_is_posed():
	Props.camera(self, Vector3(0, 0, -50))
	var marksman = Marksman.new(self)
	marksman.aim(0, 30)
	await seconds(1.0)
	check_at_most(marksman.miss(), 0.05, "miss")


func test_the_muzzle_answers_for_a_body_and_a_target_that_have_just_moved():
	var marksman = Marksman.new(self)
	await frames(5)
	await get_tree().physics_frame
	marksman.rotation_degrees.y = 20
	marksman.target.position = marksman.ahead(20, 25, 15)
	var muzzle = marksman.corrector.get_muzzle_transform()
	var miss = (-muzzle.basis.z).angle_to(marksman.target.position - muzzle.origin)
	check_at_most(rad_to_deg(miss), 0.05, "miss")


func test_a_camera_on_the_head_stays_still_while_the_gun_follows_it():
	var marksman = Marksman.new(self)
	var view = Probe.under(marksman.parts.Head, Transform3D(Marksman.look(180, 25), Vector3.ZERO))
	var camera = Props.camera(view, Vector3.ZERO)
	camera.transform = Transform3D()
	marksman.ray.camera_node = marksman.ray.get_path_to(camera)
	marksman.use_ray()
	await seconds(1.0)
	var animated = marksman.posed("Head") * view.transform
	check_near(view.place(), animated.origin, 1e-4, "the view's place")
	check_at_most(Series.difference(view.forward(), -animated.basis.z), 0.01, "the view's turn")
	check_at_most(marksman.muzzle.miss(marksman.ray.get_aim_point()), 0.05, "miss")


func test_a_gun_on_a_helper_bone_goes_along_with_the_hand():
	var bones = Marksman.BONES.duplicate()
	bones["ik_hand_gun"] = ["", Marksman.BONES.RightHand[1]]
	var marksman = Marksman.new(self, {"bones": bones})
	marksman.hand.bone_name = "ik_hand_gun"
	marksman.aim(20, 40)
	await frames(3)
	check_at_most(marksman.miss(), 0.05, "miss")
	check_near(marksman.hand.global_position, marksman.parts.RightHand.place(), 1e-4, "the gun")


func test_a_ragdoll_keeps_what_physics_has_done_with_it():
	var flights = []
	for is_enabled in [false, true]:
		var marksman = Marksman.new(self)
		marksman.corrector.enabled = is_enabled
		var ragdoll = add(PhysicalBoneSimulator3D.new(), marksman.skeleton)
		var hips = PhysicalBone3D.new()
		hips.set("bone_name", "Hips")
		hips.collision_mask = 0
		Props.solid(ragdoll, Vector3.ZERO, SphereShape3D.new(), hips)
		marksman.aim(0, 40)
		await seconds(0.5)
		await get_tree().physics_frame
		var start = hips.global_position
		ragdoll.physical_bones_start_simulation()
		hips.linear_velocity = Vector3.UP * 10
		await seconds(0.2)
		flights.append(hips.global_position - start)
		marksman.dismiss()
	check_near(flights[1], flights[0], 0.005, "the hips' flight")


func test_a_ragdoll_has_its_hit_boxes_on_the_drawn_body_and_falls_from_there():
	for is_first in [false, true]:
		var marksman = Marksman.new(self)
		var ragdoll = add(PhysicalBoneSimulator3D.new(), marksman.skeleton)
		marksman.skeleton.move_child(ragdoll, 0 if is_first else -1)
		var boxes = {}
		for bone in ["Hips", "Spine", "Ribs", "Chest", "Head"]:
			boxes[bone] = PhysicalBone3D.new()
			boxes[bone].set("bone_name", bone)
			boxes[bone].joint_type = PhysicalBone3D.JOINT_TYPE_PIN
			boxes[bone].collision_mask = 0
			Props.solid(ragdoll, Vector3.ZERO, SphereShape3D.new(), boxes[bone])
		marksman.aim(0, 40)
		await seconds(0.5)
		check_near(boxes.Head.global_position, marksman.parts.Head.place(), 0.005, "the hit box")
		var chests = [marksman.rotation_of("Chest")]
		ragdoll.physical_bones_start_simulation()
		chests += await record(0.1, marksman.rotation_of.bind("Chest"))
		check_at_most(Series.worst_step(chests), 3.0, "the pop")
		marksman.dismiss()


func test_a_projectile_leads_a_moving_target_unless_a_velocity_is_given():
	for given in [Vector3.ZERO, Vector3(-3, 0, 0)]:
		var properties = {"projectile_speed": 20.0, "target_velocity": given}
		var marksman = Marksman.new(self, {"properties": properties})
		marksman.corrector.projectile_gravity = Vector3.ZERO
		each_tick(func(time): marksman.target.position = Vector3(4 * time - 4, 1.4, -20))
		await seconds(1.0)
		var closing = marksman.muzzle.forward() * 20 - (given if given else Vector3(4, 0, 0))
		var gap = marksman.target.place() - marksman.muzzle.place()
		check_at_most(gap.slide(closing.normalized()).length(), 0.05, "metres of miss")
		stop_movers()
		marksman.dismiss()


func test_a_gun_is_lowered_for_scenery_and_not_for_a_character():
	for type in [StaticBody3D, CharacterBody3D]:
		var stage = add(Node3D.new())
		var marksman = Marksman.new(stage, {"properties": {"avoid_walls": true}})
		Props.box(stage, Vector3(0, 1, -0.9), Vector3(2, 3, 0.6), type.new())
		await seconds(0.8)
		check_equal(marksman.miss() > 20.0, type == StaticBody3D, "whether it is lowered")
		stage.free()


func _pose(marksman, turn):
	var bone = marksman.skeleton.find_bone(turn[0])
	marksman.skeleton.set_bone_pose_rotation(bone, marksman.model.turned(turn[0], turn[1], turn[2]))
