@tool
extends EditorCase
## One click on imported, instanced characters.

## The toon soldier's guns: the mesh's axis, and the degrees by which the barrel tilts up to +Y.
const BARRELS := {
	"AK": [Vector3.RIGHT, 0.0],
	"GrenadeLauncher": [Vector3.LEFT, 0.0],
	"Pistol": [Vector3.RIGHT, 6.2],
	"Revolver": [Vector3.RIGHT, 15.1],
	"Revolver_Small": [Vector3.RIGHT, 15.1],
	"RocketLauncher": [Vector3.RIGHT, 0.0],
	"ShortCannon": [Vector3.RIGHT, 0.0],
	"Shotgun": [Vector3.LEFT, 0.0],
	"SMG": [Vector3.LEFT, 0.0],
	"Sniper": [Vector3.RIGHT, 0.0],
	"Sniper_2": [Vector3.LEFT, 0.0],
}


func test_rogue():
	var scene = await _open("kaykit_rogue.glb")
	if scene:
		check_says(await check_click(AIM, scene), ['"1H_Crossbow"'])
		check_aims_true(["1H_Ranged_Shooting"], {"1H_Crossbow": Vector3.BACK}, true)
		await check_click(AIM, scene.find_child("2H_Crossbow"))
		check_aims_true(["2H_Ranged_Shooting"], {"2H_Crossbow": Vector3.BACK})


func test_a_rest_pose_brings_no_warning():
	for file in ["kaykit_rogue.glb", "toon_soldier.gltf", "knight_x100.glb", "cesium_man.glb"]:
		var scene = await _open(file)
		if scene:
			await Editor.click(AIM, scene)
			await seconds(3.0)
			var problems = Cast.first(scene, "AimCorrector").get_setup_problems()
			check_equal(Array(problems), [], "the problems of " + file)


func test_toon_soldier():
	var scene = await _open("toon_soldier.gltf")
	if scene:
		check_says(await check_click(AIM, scene), ['"AK"'])
		check_aims_true(["Walk_Shoot"], {"AK": Vector3.RIGHT}, true)


func test_each_gun_of_the_toon_soldier():
	var scene = await _open("toon_soldier.gltf")
	for title in BARRELS if scene else {}:
		var gun = scene.find_child(title)
		await Editor.click(AIM, gun)
		var barrel = BARRELS[title][0].rotated(Vector3.BACK, deg_to_rad(BARRELS[title][1]))
		var error = rad_to_deg(barrel.angle_to(-gun.get_node("Muzzle").basis.z))
		check_at_most(error, 0.1, "the error in the barrel of " + title)


func test_unarmed_humanoids_point_with_the_right_hand():
	var hands = {
		"knight_x100.glb": "Palm.R",
		"cesium_man.glb": "Skeleton_arm_joint_R__3_",
		"kenney_soldier.glb": "arm-right",
	}
	for file in hands:
		var scene = await _open(file)
		if scene:
			check_says(await check_click(AIM, scene), ["No gun", '"%s"' % hands[file]])
			var facing = -Cast.first(scene, "AimRay").global_basis.z
			check_near(facing, Vector3.FORWARD, 0.001, "the way that the ray looks")


func test_mech():
	var scene = await _open("mech_george.gltf")
	if scene:
		var report = await check_click(WALKER, scene)
		check_says(report, ['Pelvis: "Body". Torso: "Torso"', '"LowerArm.R"', '"LowerArm.L"'])
		var gap = Cast.first(scene, "WalkerTorsoStabilizer").max_waist_gap
		check_says(report, ['The clip "Walk"'])
		check_near(gap, 0.75, 0.15, "the gap for a bounce of 1.04 m")
		var hands = {"LowerArm_R/Muzzle": Vector3.FORWARD, "LowerArm_L/Muzzle": Vector3.FORWARD}
		check_aims_true(["Walk"], hands)


func _open(file):
	var path = Cast.rig(self, file)
	return await Editor.open_new(Cast.player(path), file.get_basename()) if path else null
