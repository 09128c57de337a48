extends SetUpCase
## `Boresight.set_up_aim()`, on characters that are put together while the game runs.

## For each third-party rig: a clip, and its gun with the mesh's axis, or else its right hand.
const RIGS := {
	"kaykit_rogue.glb": ["1H_Ranged_Shooting", "1H_Crossbow", Vector3.BACK],
	"toon_soldier.gltf": ["Walk_Shoot", "AK", Vector3.RIGHT],
	"mannequin.glb": ["Pistol_Aim_Neutral", "DEF-hand.R"],
	"knight_x100.glb": ["HumanArmature|Idle_swordRight", "Palm.R"],
	"cesium_man.glb": ["Animation", "Skeleton_arm_joint_R__3_"],
	"kenney_soldier.glb": ["holding-both", "arm-right"],
	"mech_george.gltf": ["Shoot", "LowerArm.R"],
}

var _model: Model
var _gun: MeshInstance3D
var _barrel: Probe


func test_an_armed_body_aims_with_both_hands_and_still_feet():
	var scaled = Basis(Vector3.RIGHT, -PI / 2).scaled(Vector3.ONE * 0.01)
	for options in [{}, {"armature": scaled, "rest_seed": 3}]:
		var body = _armed(options)
		var corrector = Boresight.set_up_aim(body)
		check_equal(corrector.aim_pose, AimCorrector.POSE_AUTO, "aim_pose")
		check_equal(corrector.get_node(corrector.weapon_node), _gun.get_parent(), "weapon_node")
		check(not corrector.raise_gun and corrector.muzzle_node.is_empty(), "the trial stayed")
		var in_gun = (_model.rest_of("RightHand") * _gun.transform).affine_inverse()
		var grip = Probe.under(_gun, in_gun * _model.rest_of("LeftHand"))
		var hand = _model.probe("LeftHand")
		var foot = _model.probe("RightFoot")
		await check_aims(body, _barrel, str(options.keys()))
		check_near(hand.place(), grip.place(), 0.005, "the other hand")
		check_near(foot.place(), Vector3(0.1, 0.05, 0), 1e-4, "the foot")
		body.free()


func test_each_imported_rig_aims():
	for file in RIGS:
		var body = player()
		var model = RealRig.add_to(self, file, body)
		if not model:
			return
		model.rotation.y = PI
		body.reset_physics_interpolation()
		var corrector = Boresight.set_up_aim(body)
		var muzzle = corrector.get_muzzle_node()
		if RIGS[file].size() == 3:
			check_equal(muzzle.get_parent().name, RIGS[file][1], "the gun")
			check_near(-muzzle.basis.z.normalized(), RIGS[file][2], 0.002, "the barrel")
		else:
			check_equal(muzzle.get_parent().bone_name, RIGS[file][1], "the hand")
			corrector.raise_gun = true
		RealRig.play(model, RIGS[file][0])
		# A shooting clip kicks.
		model.find_children("*", "AnimationPlayer", true, false)[0].speed_scale = 0.0
		await check_aims(body, Probe.under(muzzle), file)
		body.free()


func test_a_second_call_gives_the_same_corrector_and_changes_nothing():
	var body = _armed()
	var corrector = Boresight.set_up_aim(body)
	var before = snapshot()
	check_equal(Boresight.set_up_aim(body), corrector, "the result")
	check(snapshot() == before, "the scene was changed")


func test_the_trial_plays_the_aiming_clip_and_leaves_the_pose_as_it_was():
	var body = _armed()
	add_clip(_model, "rifle_aim", {"RightArm": 0})
	add_clip(_model, "idle", {"RightArm": 70})
	_model.player.play("idle")
	await frames(2)
	var poses = func(): return range(Marksman.BONES.size()).map(_model.skeleton.get_bone_pose)
	var before = poses.call()
	var corrector = Boresight.set_up_aim(body)
	check_equal(poses.call(), before, "the pose")
	check_equal(_model.player.current_animation, "idle", "the clip")
	check_equal(Array(corrector.bones), [], "bones")
	_model.player.play("rifle_aim")
	await check_aims(body, _barrel, "in its aiming clip")


func test_a_gun_that_is_held_askew_aims():
	var body = _armed({}, 35.0)
	Boresight.set_up_aim(body)
	await check_aims(body, _barrel, "35° askew")


func test_a_long_cape_and_a_low_spine_are_not_taken_for_feet():
	var caped = Marksman.BONES.merged(
		{"Cloth": ["Chest", Vector3(0, 1.45, -0.1)], "Hem": ["Cloth", Vector3(0, 0.1, -0.3)]}
	)
	var centred = Marksman.BONES.duplicate(true)
	for bone in centred:
		centred[bone][1].y -= 1.25
	for bones in [caped, centred]:
		var body = _armed({"bones": bones})
		check(Boresight.set_up_aim(body) != null, "it was refused")
		await check_aims(body, _barrel, "with %d bones" % bones.size())
		body.free()


func test_the_trial_holds_whatever_state_the_character_is_in():
	var states = {
		"hidden": func(body): body.hide(),
		"disabled": func(body): body.process_mode = PROCESS_MODE_DISABLED,
		"switched off": func(_body): Boresight.correction_enabled = false,
		"posed in ticks": func(_body): _model.skeleton.modifier_callback_mode_process = 0,
		"just moved":
		func(body): body.transform = Transform3D(Basis(Vector3.UP, 2), Vector3.ONE * 9),
		"far out": func(body): body.position = Vector3(3000, 0, 3000),
	}
	for state in states:
		var body = _armed()
		await frames(3)
		states[state].call(body)
		check(Boresight.set_up_aim(body) != null, "refused when " + state)
		check_equal(Boresight.correction_enabled, state != "switched off", "the switch")
		Boresight.correction_enabled = true
		body.free()


func test_a_character_that_is_placed_as_it_spawns_or_is_running_passes_its_trial():
	for moment in [get_tree().process_frame, get_tree().physics_frame]:
		await moment
		var spawned = _armed()
		spawned.transform = Transform3D(Basis(Vector3.UP, 2), Vector3(40, 0, 9))
		check(Boresight.set_up_aim(spawned) != null, "refused in " + moment.get_name())
	set_rates(144, 30)
	var runner = _armed()
	each_tick(
		func(t): runner.transform = Transform3D(Basis(Vector3.UP, t * 9), Vector3.LEFT * t * 9)
	)
	await frames(12)
	check(Boresight.set_up_aim(runner) != null, "refused while it runs")


func test_it_takes_a_hand_iks_target_and_goes_above_a_ragdoll():
	var body = _armed()
	var place = Probe.under(_gun, Transform3D(Basis(), Vector3(0, -0.08, 0.1)))
	var ik = add_ik(_model, "LeftArm", "LeftHand")
	ik.target_node = ik.get_path_to(place)
	ik.start()
	var ragdoll = add(PhysicalBoneSimulator3D.new(), _model.skeleton)
	var corrector = Boresight.set_up_aim(body)
	check_equal(corrector.get_index(), ragdoll.get_index() - 1, "its place")
	check(not ik.active, "the IK is still on")
	var hand = _model.probe("LeftHand")
	await check_aims(body, _barrel, "with a grip")
	check_near(hand.place(), place.place(), 0.005, "the other hand")


func test_a_trial_that_fails_takes_everything_back():
	var body = _armed()
	var ik = add_ik(_model, "LeftArm", "LeftHand")
	ik.target_node = ik.get_path_to(Probe.under(_gun))
	# The corrector goes above the ragdoll, so this spoils its work.
	add(PhysicalBoneSimulator3D.new(), _model.skeleton)
	var spoiler = add(Marksman.SpineIk.new(), _model.skeleton)
	spoiler.bone = _model.skeleton.find_bone("Chest")
	spoiler.turn = Marksman.look(0, 10)
	check_refused(body, ["the barrel misses by 1", "nothing was changed"])


func test_what_is_no_character_is_refused():
	check_refused(null, ["null"])
	var loose = Node3D.new()
	check_refused(loose, ["not in the tree"])
	loose.free()
	check_refused(add(Node3D.new()), ["no Skeleton3D"])
	check_refused(player(Model.new({})), ["no bones"])
	check_refused(player(Model.new({"Pole": ["", Vector3.ZERO]})), ["no arms"])
	var flat = _armed()
	_model.scale.y = 0.0
	check_refused(flat, ["zero scale"])
	flat.free()
	var tipless = _armed()
	var marker = add(Marker3D.new(), _gun)
	marker.name = "Muzzle"
	marker.scale.x = 0.0
	check_refused(tipless, ["muzzle", "zero scale"])
	tipless.free()


func test_it_works_at_once_from_the_characters_ready():
	var body = _armed()
	remove_child(body)
	var results = []
	body.request_ready()
	body.ready.connect(func(): results.append(Boresight.set_up_aim(body)))
	add(body)
	check(results[0] is AimCorrector, "the result is %s" % results)
	await check_aims(body, _barrel, "from _ready()")


func test_a_call_while_a_parent_is_busy_finishes_by_itself():
	var model_is_ready = func(body, set_up):
		body.request_ready()
		_model.request_ready()
		_add_again(body, _model.ready, set_up)
	var part_is_ready = func(_body, set_up):
		_gun.request_ready()
		_barrel.request_ready()
		_add_again(_gun, _barrel.ready, set_up)
	var child_leaves = func(_body, set_up):
		var hat = add(Node.new(), _model.skeleton)
		_add_again(hat, hat.tree_exiting, set_up)
	var moments = {
		"the model's _ready()": model_is_ready,
		"a pooled body enters": func(body, set_up): _add_again(body, body.tree_entered, set_up),
		"a pooled body's last part enters":
		func(body, set_up): _add_again(body, add(Node.new(), body).tree_entered, set_up),
		"a body leaves for another parent":
		func(body, set_up): _add_again(body, body.tree_exiting, set_up),
		"a part of a new gun is ready": part_is_ready,
		"a part of a pooled gun enters":
		func(_body, set_up): _add_again(_gun, _barrel.tree_entered, set_up),
		"the skeleton loses a child": child_leaves,
	}
	for moment in moments:
		var body = _armed()
		var results = []
		moments[moment].call(body, func(): results.append(Boresight.set_up_aim(body)))
		check_equal(results, [null], "the result when " + moment)
		check(Engine.print_error_messages, "errors are muted after " + moment)
		await frames(2)
		for type in ["AimCorrector", "AimRay", "Marker3D"]:
			var added = body.find_children("*", type, true, false)
			check_equal(added.size(), 1, "%ss when %s" % [type, moment])
		await check_aims(body, _barrel, "when " + moment)
		body.free()


func test_a_call_that_waits_ends_if_its_character_goes():
	var freed = _armed()
	_add_again(freed, freed.tree_entered, Boresight.set_up_aim.bind(freed))
	freed.free()
	var pooled = _armed()
	pooled.tree_exiting.connect(Boresight.set_up_aim.bind(pooled))
	remove_child(pooled)
	await frames(2)
	check_one_warning(["set_up_aim", "not in the tree"])
	check_equal(pooled.find_children("Aim*", "", true, false), [], "what was added")
	pooled.free()


func test_a_handler_of_a_new_node_may_free_parts_of_the_character():
	var free_gun = func(): _gun.free()
	var free_corrector = func(): _model.skeleton.get_node("AimCorrector").free()
	var free_ray = func(): _model.get_node("../AimRay").free()
	var deeds = [
		["AimCorrector", free_gun],
		["AimCorrector", func(): _model.skeleton.clear_bones()],
		["AimRay", free_gun],
		["AimRay", free_corrector],
		["AimRay", func(): _model.free()],
		["Muzzle", free_corrector],
		["Muzzle", free_ray],
		["Marker3D", free_gun],
		["Marker3D", free_corrector],
	]
	for deed in deeds:
		var body = _armed()
		var handler = func(node):
			if node.name == deed[0]:
				deed[1].call()
		get_tree().node_added.connect(handler)
		var what = "deed %d" % deeds.find(deed)
		check_equal(Boresight.set_up_aim(body), null, "the result of " + what)
		get_tree().node_added.disconnect(handler)
		check_one_warning(["set_up_aim", "while it was being set up"])
		check_equal(body.find_children("Aim*", "", true, false), [], "what is left after " + what)
		body.free()


func test_a_handler_cannot_free_the_gun_while_it_is_given_its_muzzle():
	if not OS.is_debug_build():
		skip("only a debug engine refuses to free a node in the middle of a call")
		return
	var body = _armed()
	var handler = func(_node):
		# The engine refuses with an error, as it does in a script's own add_child().
		Engine.print_error_messages = false
		_gun.free()
	_gun.child_entered_tree.connect(handler)
	var corrector = Boresight.set_up_aim(body)
	Engine.print_error_messages = true
	check(corrector != null and is_instance_valid(_gun), "the gun was freed")
	await check_aims(body, _barrel, "with the gun kept")


func test_a_handler_of_a_leaving_node_may_free_the_corrector():
	var body = _armed()
	var handler = func(): _model.skeleton.get_node("AimCorrector").free()
	var watch = func(node):
		if node.name == "Marker3D":
			node.tree_exited.connect(handler)
	_model.skeleton.child_entered_tree.connect(watch)
	check_equal(Boresight.set_up_aim(body), null, "the result")
	check_one_warning(["set_up_aim", "while it was being set up"])


func test_a_handler_that_frees_what_the_aim_does_not_need_changes_nothing():
	var body = _armed()
	var placeholder = add(Node3D.new(), _model)
	body.child_entered_tree.connect(func(_node): placeholder.free(), CONNECT_ONE_SHOT)
	check(Boresight.set_up_aim(body) != null, "it was refused")
	check(not is_instance_valid(placeholder), "the handler did not run")
	await check_aims(body, _barrel, "with a node freed")


func test_a_call_from_the_skeletons_own_update_is_refused():
	var body = _armed()
	var other = add(SkeletonModifier3D.new(), _model.skeleton)
	_model.play_turn("Head", Vector3.UP, {0.0: 0, 1.0: 30})
	for event in [other.modification_processed, _model.skeleton.skeleton_updated]:
		var refuse = check_refused.bind(body, ["own signals"])
		event.connect(refuse, CONNECT_ONE_SHOT)
		await frames(3)
		check(not event.is_connected(refuse), "%s was not emitted" % event.get_name())


func test_a_handler_that_takes_the_character_apart_ends_the_trial():
	var deeds = {
		"gun freed": func(): _gun.free(),
		"gun taken out": func(): _model.skeleton.remove_child(_gun.get_parent()),
		"grip freed": func(): _gun.get_node("Grip").free(),
		"target freed": func(): _model.skeleton.get_node("Marker3D").free(),
		"corrector freed": func(): _model.skeleton.get_node("AimCorrector").free(),
		"bones cleared": func(): _model.skeleton.clear_bones(),
	}
	for deed in deeds:
		for update in [1, 2, 48]:
			var body = _armed()
			var holder = _gun.get_parent()
			named("Grip", Marker3D.new(), _gun)
			var updates = [0]
			var handler = func():
				updates[0] += 1
				if updates[0] == update:
					deeds[deed].call()
			_model.skeleton.skeleton_updated.connect(handler)
			var what = "%s in update %d" % [deed, update]
			check_equal(Boresight.set_up_aim(body), null, "the result, " + what)
			check_one_warning(["set_up_aim", "while it was being set up"])
			check_equal(body.find_children("Aim*", "", true, false), [], "what is left, " + what)
			holder.free()
			body.free()


## Takes `node` out of the tree and puts it back, with `handler` on one emission of `event`.
func _add_again(node, event, handler):
	var parent = node.get_parent()
	event.connect(handler, CONNECT_ONE_SHOT)
	parent.remove_child(node)
	parent.add_child(node)


## A player with a gun that has no marker, and points `askew` degrees to the side.
func _armed(options = {}, askew = 6.0):
	_model = Model.new(options.get("bones", Marksman.BONES), options)
	var body = player(_model)
	var hand = _model.rest_of("RightHand")
	var held = Transform3D(Basis(Vector3.UP, PI + deg_to_rad(askew)), hand.origin)
	var place = hand.affine_inverse() * held.translated_local(Vector3(0, 0.06, -0.2))
	_gun = tube("Rifle", attach(_model, "RightHand"), place)
	_barrel = Probe.under(_gun, Transform3D(Basis(), Vector3(0, 0, -0.3)))
	return body
