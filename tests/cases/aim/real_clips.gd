extends TestCase
## Every clip of the third-party rigs. Which of them aim is model-labelled.

## The hand, the chest, the clip with the gun ahead, those that aim, and those that are not judged.
const RIGS := {
	"mannequin.glb":
	[
		"DEF-hand.R",
		"DEF-spine.003",
		"Pistol_Aim_Neutral",
		"Aim_Neutral|Pistol_Shoot",
		"Aim_Up|Aim_Down|Pistol_Idle|Spell|TPose"
	],
	"toon_soldier.gltf": ["Index1.R", "Torso", "Idle_Shoot", "_Shoot", "Run_Gun"],
	"kaykit_rogue.glb":
	[
		"handslot.r",
		"chest",
		"2H_Ranged_Shooting",
		"Ranged_Shooting",
		"Ranged_Aiming|Ranged_Shoot$|Spell|Pose"
	],
}


func test_nearly_every_clip_is_aimed_or_left_alone_as_it_should_be():
	for file in RIGS:
		await _judge_clips(file, false, false, 0.05)


func test_so_it_is_through_a_tree():
	for file in RIGS:
		await _judge_clips(file, true, false, 0.05)


func test_most_are_with_names_that_say_nothing():
	for file in RIGS:
		await _judge_clips(file, false, true, 0.1)


func test_a_shooting_clip_keeps_its_kick_and_a_run_is_steadied():
	for case in [
		["mannequin.glb", "Pistol_Shoot"],
		["toon_soldier.gltf", "Idle_Shoot"],
		["toon_soldier.gltf", "Walk_Shoot"],
		["toon_soldier.gltf", "Run_Shoot"],
		["kaykit_rogue.glb", "1H_Ranged_Shooting"],
	]:
		var pair = [_add_actor(case[0], 0), _add_actor(case[0], 0)]
		if not pair[0]:
			return
		pair[1].corrector.free()
		for actor in pair:
			RealRig.play(actor.model, case[1])
		await seconds(1.2)
		var pitches = func():
			return pair.map(func(it): return rad_to_deg(asin(it.muzzle.forward().y)))
		var rows = await record(1.2, pitches)
		var kicks = [0, 1].map(
			func(index): return Series.span(rows.map(func(row): return row[index]))
		)
		var misses = await record(1.2, pair[0].muzzle.miss.bind(pair[0].target.place()))
		if case[1] == "Run_Shoot":
			check_at_most(Series.worst(misses), 0.5, "miss in a run with no kick")
		else:
			check_at_least(kicks[0] / kicks[1], 0.7, "the share of the kick of " + case[1])
			check_at_most(Series.least(misses), 0.05, "miss between kicks")
		for actor in pair:
			actor.model.free()


func test_a_raised_gun_is_true_over_a_jog_a_crouch_a_jump_and_an_idle():
	var cases = {
		"mannequin.glb": ["Jog_Fwd_Loop", "Crouch_Fwd_Loop", "Jump_Loop", "Idle_Loop"],
		"toon_soldier.gltf": ["Run", "Duck", "Jump_Idle", "Idle"],
		"kaykit_rogue.glb": ["Running_A", "Walking_A", "Jump_Idle", "Idle"],
	}
	for file in cases:
		var actor = _add_actor(file, 15)
		if not actor:
			return
		actor.corrector.raise_gun = true
		for clip in cases[file]:
			Clips.playback(actor.player, false).call(clip)
			await seconds(1.0)
			var misses = await record(1.0, actor.muzzle.miss.bind(actor.target.place()))
			check_at_most(Series.worst(misses), 0.5, "miss over %s of %s" % [clip, file])
		actor.model.free()


func _judge_clips(file, by_tree, is_nameless, share_allowed):
	var actor = _add_actor(file, 30)
	if not actor:
		return
	var clips = Array(actor.player.get_animation_list())
	var names = Clips.make_nameless(actor.player) if is_nameless else {}
	var play = Clips.playback(actor.player, by_tree)
	var judged = clips.filter(func(clip): return not _matches(clip, RIGS[file][4] + "|RESET"))
	var wrong = []
	for clip in judged:
		play.call(names.get(clip, clip))
		await seconds(0.5)
		if _matches(clip, RIGS[file][3]):
			var misses = await record(1.0, actor.muzzle.miss.bind(actor.target.place()))
			misses.sort()
			if not misses[misses.size() / 10] <= 0.5:
				wrong.append(clip)
		elif not Series.worst(await record(1.0, _bend.bind(actor))) <= 3.0:
			wrong.append(clip)
	var what = "of %d clips of %s, the count of %s" % [judged.size(), file, wrong]
	check_at_most(wrong.size(), floori(judged.size() * share_allowed), what)
	actor.model.free()


## A rig whose barrel points straight ahead in its aiming clip, with a target `pitch` degrees up.
func _add_actor(file, pitch):
	var model = RealRig.add_to(self, file)
	if not model:
		return null
	var skeleton = RealRig.skeleton_of(model)
	RealRig.play(model, RIGS[file][2])
	var hand = (
		skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(RIGS[file][0]))
	)
	var tip = Transform3D(Basis.looking_at(Vector3.BACK), hand.origin + Vector3.BACK * 0.25)
	var way = Vector3.BACK.rotated(Vector3.LEFT, deg_to_rad(pitch))
	var actor = {
		"model": model,
		"skeleton": skeleton,
		"player": model.find_children("*", "AnimationPlayer", true, false)[0],
		"muzzle": Probe.on_bone(skeleton, RIGS[file][0], hand.affine_inverse() * tip),
		"chest": Probe.on_bone(skeleton, RIGS[file][1]),
		"chest_bone": skeleton.find_bone(RIGS[file][1]),
		"target": Probe.under(model, Transform3D(Basis(), tip.origin + way * 30)),
		"corrector": add(AimCorrector.new(), skeleton),
	}
	actor.corrector.muzzle_node = actor.corrector.get_path_to(actor.muzzle)
	actor.corrector.aim_node = actor.corrector.get_path_to(actor.target)
	return actor


func _bend(actor):
	var animated = (
		actor.skeleton.global_basis * actor.skeleton.get_bone_global_pose(actor.chest_bone).basis
	)
	var drawn = actor.chest.drawn().basis
	return Series.difference(animated.get_rotation_quaternion(), drawn.get_rotation_quaternion())


func _matches(clip, pattern):
	return RegEx.create_from_string(pattern).search(clip) != null
