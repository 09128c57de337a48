extends TestCase
## On a rig in centimetres, `set_disable_scale()` lets what a bone carries keep its own size.

var centimetres := {"rest_seed": 2, "armature": Basis.from_scale(Vector3.ONE * 0.01)}


func test_the_barrel_is_true_whichever_node_of_the_gun_drops_its_scale():
	for is_in_mid_game in [false, true]:
		for levels_up in [1, 2]:
			var gunner = Gunner.new(self, centimetres)
			gunner.target.jump_to(gunner.ahead(5))
			if is_in_mid_game:
				await frames(3)
			_drop_scale(gunner.muzzle.get_node("../".repeat(levels_up)))
			await seconds(1.5)
			check_at_most(gunner.miss(), 0.05, "miss, %d above the muzzle" % levels_up)
			var reported = gunner.corrector.get_muzzle_transform().origin
			check_near(reported, gunner.muzzle.place(), 1e-3, "the muzzle that is reported")
			gunner.free()


func test_a_walkers_guns_are_true_on_attachments_that_drop_their_scale():
	Props.wall(self, 30)
	var mech = Mech.new(self, centimetres)
	for muzzle in mech.muzzles:
		_drop_scale(muzzle.get_parent())
	await seconds(3.0)
	check_at_most(mech.miss(Mech.EYE + Vector3(0, 0, -30)), 0.05, "miss")


func test_a_walkers_sight_is_at_the_eye_in_a_cockpit_that_drops_its_scale():
	var mech = Mech.new(self, centimetres)
	var cockpit = mech.model.probe("Torso")
	mech.sight.reparent(cockpit)
	mech.stabilizer.sight_node = mech.stabilizer.get_path_to(mech.sight)
	cockpit.scale = Vector3.ONE
	cockpit.get_parent().set_disable_scale(true)
	await frames(5)
	check_near(mech.sight.place(), Mech.EYE, 1e-3, "the sight's place")


## Leaves `node` with the rig's scale to drop, and the gun below it where it was.
func _drop_scale(node):
	if node is BoneAttachment3D:
		var gun = node.get_child(0)
		gun.transform = gun.transform.scaled(Vector3.ONE * 0.01)
	else:
		node.scale = Vector3.ONE
	node.set_disable_scale(true)
