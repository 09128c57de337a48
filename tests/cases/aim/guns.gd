extends SetUpCase
## The ways in which a gun may hang from a skeleton, and fire.


func test_guns_on_attachments_of_their_own_are_each_aimed():
	var model = Model.new(Marksman.BONES)
	var body = player(model)
	var rifle = _gun("Rifle", model, "RightHand", 6.0)
	var pistol = _gun("Pistol", model, "RightHand", -8.0)
	pistol.hide()
	var corrector = Boresight.set_up_aim(body)
	check_equal(corrector.get_node(corrector.weapon_node), model.skeleton, "weapon_node")
	await check_aims(body, Probe.under(rifle), "the rifle")
	rifle.get_parent().hide()
	pistol.show()
	await check_aims(body, Probe.under(pistol), "the pistol")
	pistol.get_parent().free()
	await frames(2)
	check_equal(corrector.get_muzzle_node(), null, "the muzzle of empty hands")
	await check_aims(body, Probe.under(_gun("Uzi", model, "RightHand", 3.0)), "a new gun")


func test_an_empty_socket_waits_for_its_gun():
	var model = Model.new(Marksman.BONES)
	var body = player(model)
	var socket = named("GunSocket", Node3D.new(), attach(model, "RightHand"))
	var corrector = Boresight.set_up_aim(body)
	await frames(5)
	check_equal(Array(corrector.get_setup_problems()), [], "the problems")
	var gun = tube("Rifle", socket, _held(model, "RightHand", 6.0))
	await check_aims(body, Probe.under(gun), "a gun in the socket")


func test_a_gun_on_a_helper_bone_is_aimed():
	var helper = {"ik_hand_gun": ["", Marksman.BONES["RightHand"][1]]}
	var model = Model.new(Marksman.BONES.merged(helper))
	var body = player(model)
	var gun = _gun("Rifle", model, "ik_hand_gun", 6.0)
	Boresight.set_up_aim(body)
	await check_aims(body, Probe.under(gun), "on ik_hand_gun")


func test_a_bow_shoots_across_its_length():
	var model = Model.new(Marksman.BONES, {"rest_seed": 4})
	var body = player(model)
	var bow = _gun("Longbow", model, "LeftHand", 0.0)
	bow.mesh.size = Vector3(0.03, 1.3, 0.2)
	Boresight.set_up_aim(body)
	await check_aims(body, Probe.under(bow), "with a marker")
	bow.get_node("Muzzle").free()
	await check_aims(body, Probe.under(bow), "measured")


func test_the_muzzle_is_what_the_game_fires_from():
	var exporter = GDScript.new()
	exporter.source_code = "extends Node\n@export var spot: Node3D"
	exporter.reload()
	for kind in [RayCast3D, Marker3D, CPUParticles3D, Node3D]:
		var model = Model.new(Marksman.BONES)
		var body = player(model)
		var gun = _gun("Rifle", model, "RightHand", 6.0)
		var source = named("Spot", kind.new(), gun)
		source.position = Vector3(0, 0.02, 0.0 if kind == RayCast3D else -0.3)
		source.rotation_degrees.y = 5.0
		if kind == RayCast3D:
			source.target_position = Vector3.FORWARD * 50
		elif kind == Node3D:
			add(exporter.new(), body).spot = source
		Boresight.set_up_aim(body)
		await check_aims(body, Probe.under(source), source.get_class())
		body.free()


func test_a_character_with_no_aiming_clip_aims_once_its_gun_is_raised():
	var model = Model.new(Marksman.BONES)
	var body = player(model)
	var gun = _gun("Rifle", model, "RightHand", 6.0)
	add_clip(model, "idle", {"RightArm": 70})
	model.player.play("idle")
	await frames(2)
	var corrector = Boresight.set_up_aim(body)
	await frames(4)
	check(not corrector.is_aiming(), "it aims with its gun low")
	corrector.raise_gun = true
	await check_aims(body, Probe.under(gun), "raised")


## A gun on a new attachment of `bone`.
func _gun(title, model, bone, askew):
	return tube(title, attach(model, bone), _held(model, bone, askew))


## A place in `bone` for a gun that points `askew` degrees to the side.
func _held(model, bone, askew):
	var hand = model.rest_of(bone)
	var held = Transform3D(Basis(Vector3.UP, PI + deg_to_rad(askew)), hand.origin)
	return hand.affine_inverse() * held.translated_local(Vector3(0, 0.06, -0.2))
