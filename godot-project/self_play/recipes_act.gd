extends Act
## Builds the manual's recipes for two pistols, a ragdoll and a Mixamo character on a bare trooper,
## and measures them. With a folder for pictures, it photographs them too.

const TROOPER := preload("res://character/trooper/trooper.tscn")
const RIFLE := preload("res://weapons/rifle.tscn")
const SIDEARM := preload("res://weapons/sidearm.tscn")
const GUN_IN_HAND := Transform3D(Vector3.LEFT, Vector3.BACK, Vector3.UP, Vector3(0, -0.06, 0))
## The ragdoll's bones, and how far each reaches along its Y.
const PARTS: Dictionary[String, float] = {
	"Hips": 0.2,
	"Chest": 0.3,
	"Head": 0.26,
	"LeftUpperArm": -0.29,
	"LeftLowerArm": -0.27,
	"RightUpperArm": -0.29,
	"RightLowerArm": -0.27,
	"LeftUpperLeg": -0.42,
	"LeftLowerLeg": -0.48,
	"RightUpperLeg": -0.42,
	"RightLowerLeg": -0.48,
}
## What Mixamo calls the trooper's bones, where that is another name.
const MIXAMO_NAMES: Dictionary[String, String] = {
	"UpperChest": "Spine2",
	"Chest": "Spine1",
	"UpperArm": "Arm",
	"LowerArm": "ForeArm",
	"UpperLeg": "UpLeg",
	"LowerLeg": "Leg",
}
const MAX_MISS := 0.05
const MAX_POP := 3.0

## Where the player waits, out of the way.
@export var start: Node3D
@export var stage: Node3D
@export var left_target: Node3D
@export var right_target: Node3D

var _model: Node3D
var _skeleton: Skeleton3D
var _chest := Transform3D.IDENTITY


func play() -> void:
	place_player(start)
	await _two_pistols()
	await _ragdoll()
	await _mixamo()


func _two_pistols() -> void:
	_add_trooper(["idle"])
	var targets: Dictionary[String, Node3D] = {"Left": left_target, "Right": right_target}
	var guns: Dictionary[String, Gun] = {}
	for side in targets:
		var arm := side + "UpperArm"
		_skeleton.set_bone_pose_rotation(_skeleton.find_bone(arm), Quaternion(Vector3.LEFT, 1.4))
		guns[side] = _add_gun(SIDEARM, side)
		var corrector := _add_corrector(guns[side], targets[side])
		corrector.bones = [arm]
		corrector.grip_weight = 0.0
	await wait(1.0)
	for side in targets:
		var miss := _find_miss(guns[side], targets[side].global_position)
		print("Two pistols: the %s one misses by %.3f°" % [side.to_lower(), miss])
		expect(miss <= MAX_MISS, "a pistol missed")
	if picture_folder:
		var at := _model.position + Vector3(-0.2, 1.2, -1.0)
		var image := await photograph_from(at + Vector3(0.1, 1.0, 5.6), at, Vector2i(760, 340))
		save_picture(image, "dual_pistols.png")
	_model.queue_free()


func _ragdoll() -> void:
	_add_trooper(["idle", "aim_level", "hold_rifle"])
	var sky := Marker3D.new()
	sky.position = Vector3(0.0, 18.0, 20.0)
	_model.add_child(sky)
	_add_corrector(_add_gun(RIFLE, "Right"), sky)
	var ragdoll := PhysicalBoneSimulator3D.new()
	_skeleton.add_child(ragdoll)
	for bone in PARTS:
		ragdoll.add_child(_new_part(bone))
	_skeleton.skeleton_updated.connect(_read_chest)
	await wait(1.0)
	var box: PhysicalBone3D = ragdoll.get_node(^"Chest")
	var gap := (box.global_transform * box.body_offset.inverse()).origin.distance_to(_chest.origin)

	var images: Array[Image] = []
	await _add_picture(images)
	var alive := _chest.basis.get_rotation_quaternion()
	ragdoll.physical_bones_start_simulation()
	for frame in 2:
		await get_tree().process_frame
	var pop := rad_to_deg(alive.angle_to(_chest.basis.get_rotation_quaternion()))
	for seconds: float in [0.4, 1.6]:
		await wait(seconds)
		await _add_picture(images)
	print("Ragdoll: a hit box is %.1f mm off, and the chest pops by %.1f°" % [gap * 1000.0, pop])
	expect(gap <= 0.005, "the hit box is not on the body that is drawn")
	expect(pop <= MAX_POP, "the pose popped as the ragdoll started")
	expect(_chest.origin.y < 0.7, "the ragdoll did not fall")
	if picture_folder:
		save_picture(side_by_side(images), "ragdoll.png")
	_model.queue_free()


func _mixamo() -> void:
	_add_trooper(["idle", "aim_level", "hold_rifle"])
	var gun := _add_gun(RIFLE, "Right")
	_name_bones_as_mixamo()
	(gun.get_parent() as BoneAttachment3D).bone_name = "mixamorig_RightHand"
	var images: Array[Image] = []
	await wait(0.1)
	await _add_picture(images)

	var corrector := Boresight.set_up_aim(_model)
	expect(corrector != null, "the set-up refused Mixamo's bones")
	if corrector:
		var aim_ray: AimRay = corrector.get_node(corrector.aim_node)
		for pitch: float in [40.0, -25.0]:
			aim_ray.rotation.x = deg_to_rad(pitch)
			await wait(1.5)
			var miss := _find_miss(gun, aim_ray.get_aim_point())
			print("Mixamo's bone names: aiming at %+.0f°, it misses by %.3f°" % [pitch, miss])
			expect(miss <= MAX_MISS, "the gun missed after set_up_aim()")
			await _add_picture(images)
	if picture_folder:
		save_picture(side_by_side(images), "set_up.png")
	_model.queue_free()


## The clips know the old names, so they go, and leave their pose.
func _name_bones_as_mixamo() -> void:
	_model.get_node(^"AnimationPlayer").free()
	for bone in _skeleton.get_bone_count():
		var bone_name := _skeleton.get_bone_name(bone)
		for part in MIXAMO_NAMES:
			bone_name = bone_name.replace(part, MIXAMO_NAMES[part])
		_skeleton.set_bone_name(bone, "mixamorig_" + bone_name)


## In degrees.
func _find_miss(gun: Gun, point: Vector3) -> float:
	var muzzle := gun.muzzle.global_transform
	return rad_to_deg((-muzzle.basis.z).angle_to(point - muzzle.origin))


## Each of `clips` poses its own bones.
func _add_trooper(clips: Array[String]) -> void:
	_model = TROOPER.instantiate()
	_model.transform = stage.global_transform.rotated_local(Vector3.UP, PI)
	add_child(_model)
	_skeleton = _model.get_node(^"Skeleton3D")
	var animator: AnimationPlayer = _model.get_node(^"AnimationPlayer")
	# The `step` clip animates a node that only a full character has.
	var library := AnimationLibrary.new()
	for clip in clips:
		library.add_animation(clip, animator.get_animation(clip))
	animator.remove_animation_library("")
	animator.add_animation_library("", library)
	for clip in clips:
		animator.play(clip)
		animator.advance(0.0)
	animator.pause()


func _add_gun(scene: PackedScene, side: String) -> Gun:
	var hand := BoneAttachment3D.new()
	hand.bone_name = side + "Hand"
	_skeleton.add_child(hand)
	var gun: Gun = scene.instantiate()
	gun.transform = GUN_IN_HAND
	hand.add_child(gun)
	return gun


func _add_corrector(gun: Gun, target: Node3D) -> AimCorrector:
	var corrector := AimCorrector.new()
	_skeleton.add_child(corrector)
	corrector.aim_node = corrector.get_path_to(target)
	corrector.weapon_node = corrector.get_path_to(gun.get_parent())
	return corrector


func _new_part(bone: String) -> PhysicalBone3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.1
	capsule.height = absf(PARTS[bone])
	var shape := CollisionShape3D.new()
	shape.shape = capsule
	var part := PhysicalBone3D.new()
	part.name = bone
	part.set(&"bone_name", bone)
	part.joint_type = PhysicalBone3D.JOINT_TYPE_CONE
	part.body_offset.origin.y = PARTS[bone] / 2.0
	# A cone joint twists about its X, which has to lie along the bone.
	part.joint_offset = Transform3D(Basis(Vector3.BACK, PI / 2.0), -part.body_offset.origin)
	part.set(&"joint_constraints/swing_span", 30.0)
	part.set(&"joint_constraints/twist_span", 10.0)
	part.collision_layer = 0
	part.add_child(shape)
	return part


func _add_picture(images: Array[Image]) -> void:
	if picture_folder:
		var at := _model.position + Vector3(0.0, 0.85, 0.2)
		images.append(await photograph_from(at + Vector3(-4.8, 0.8, 0.0), at, Vector2i(300, 320)))


func _read_chest() -> void:
	var pose := _skeleton.get_bone_global_pose(_skeleton.find_bone("Chest"))
	_chest = _skeleton.global_transform * pose
