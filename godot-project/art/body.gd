extends RefCounted
## The trooper's skinned mesh: upright, eight-sided tubes, with one surface for each material.

const Rig := preload("rig.gd")
const PAINTS: Array[String] = ["navy", "orange", "white", "charcoal", "glow"]
const OUTLINE: Array[Vector2] = [
	Vector2(1, 0.55),
	Vector2(0.55, 1),
	Vector2(-0.55, 1),
	Vector2(-1, 0.55),
	Vector2(-1, -0.55),
	Vector2(-0.55, -1),
	Vector2(0.55, -1),
	Vector2(1, -0.55),
]

var _skeleton: Skeleton3D
var _surfaces: Dictionary[String, SurfaceTool] = {}
var _surface: SurfaceTool
var _centre := Vector3.ZERO
var _first_ring: Array[Vector3] = []
var _first_bones := ""
var _last_ring: Array[Vector3] = []
var _last_bones := ""


func _init(skeleton: Skeleton3D) -> void:
	_skeleton = skeleton


func build() -> ArrayMesh:
	for paint in PAINTS:
		var material: Material = load("res://world/materials/%s.tres" % paint)
		_surfaces[paint] = SurfaceTool.new()
		_surfaces[paint].begin(Mesh.PRIMITIVE_TRIANGLES)
		_surfaces[paint].set_material(material)
	_torso()
	_head()
	for side in Rig.SIDES:
		_arm(side, Rig.SIDES[side])
		_leg(side, Rig.SIDES[side])
	var mesh := ArrayMesh.new()
	for paint in PAINTS:
		_surfaces[paint].index()
		_surfaces[paint].commit(mesh)
		mesh.surface_set_name(mesh.get_surface_count() - 1, paint)
	return mesh


func _torso() -> void:
	_begin("navy", 0, 0)
	_ring("Hips", 0.84, 0.1, 0.08)
	_ring("Hips", 0.95, 0.175, 0.115)
	_ring("Hips Spine", 1.05, 0.145, 0.1)
	_ring("Spine Chest", 1.15, 0.15, 0.105)
	_ring("UpperChest", 1.3, 0.16, 0.1)
	_end()
	_begin("orange", 0, 0.005)
	_ring("Chest", 1.14, 0.16, 0.12)
	_ring("Chest UpperChest", 1.27, 0.195, 0.145)
	_ring("UpperChest", 1.42, 0.21, 0.14)
	_ring("UpperChest", 1.5, 0.13, 0.09)
	_end()
	_block("charcoal", "Hips", Vector3(0, 0.99, 0), Vector3(0.18, 0.03, 0.125))
	_block("white", "Hips", Vector3(0.13, 0.96, 0.11), Vector3(0.045, 0.055, 0.035))
	_block("white", "Hips", Vector3(0, 0.97, -0.14), Vector3(0.09, 0.045, 0.035))
	_begin("white", 0, -0.18)
	_ring("UpperChest", 1.19, 0.1, 0.04)
	_ring("UpperChest", 1.24, 0.135, 0.07)
	_ring("UpperChest", 1.42, 0.135, 0.07)
	_ring("UpperChest", 1.47, 0.11, 0.04, 0.02)
	_end()
	_block("charcoal", "UpperChest", Vector3(0, 1.33, -0.245), Vector3(0.06, 0.075, 0.015))
	_block("glow", "UpperChest", Vector3(0, 1.33, -0.258), Vector3(0.018, 0.055, 0.008))


func _head() -> void:
	_begin("charcoal", 0, 0)
	_ring("UpperChest", 1.48, 0.075, 0.07)
	_ring("Head", 1.58, 0.06, 0.06)
	_end()
	_begin("white", 0, 0.01)
	_ring("Head", 1.54, 0.08, 0.085, 0.025)
	_ring("Head", 1.6, 0.12, 0.135)
	_ring("Head", 1.72, 0.125, 0.14)
	_ring("Head", 1.785, 0.095, 0.11, -0.005)
	_ring("Head", 1.81, 0.05, 0.06, -0.01)
	_end()
	_block("charcoal", "Head", Vector3(0, 1.665, 0.075), Vector3(0.118, 0.045, 0.085))
	_block("glow", "Head", Vector3(0, 1.672, 0.095), Vector3(0.103, 0.016, 0.072))
	_block("orange", "Head", Vector3(0, 1.655, -0.01), Vector3(0.142, 0.04, 0.05))
	_begin("orange", 0, 0.005)
	_ring("Head", 1.72, 0.028, 0.15)
	_ring("Head", 1.79, 0.028, 0.122)
	_ring("Head", 1.822, 0.024, 0.07, -0.005)
	_end()


func _arm(side: String, x: float) -> void:
	var upper := side + "UpperArm"
	var lower := side + "LowerArm"
	_begin("navy", 0.24 * x, 0)
	_ring(upper, 1.43, 0.06, 0.065)
	_ring(upper, 1.19, 0.052, 0.056)
	_ring(upper + " " + lower, 1.13, 0.05, 0.058)
	_ring(lower, 1.07, 0.048, 0.05)
	_ring(lower, 0.85, 0.032, 0.034)
	_end()
	_begin("white", 0.24 * x, 0)
	_ring(upper, 1.31, 0.07, 0.075)
	_ring(upper, 1.44, 0.085, 0.088)
	_ring(upper, 1.495, 0.05, 0.055)
	_end()
	_begin("orange", 0.24 * x, 0)
	_ring(lower, 0.9, 0.045, 0.047)
	_ring(lower, 1.07, 0.06, 0.062)
	_end()
	_block("white", side + "Hand", Vector3(0.24 * x, 0.81, 0), Vector3(0.036, 0.052, 0.044))


func _leg(side: String, x: float) -> void:
	var upper := side + "UpperLeg"
	var lower := side + "LowerLeg"
	_begin("navy", 0.1 * x, 0)
	_ring("Hips " + upper, 0.95, 0.08, 0.1)
	_ring(upper, 0.8, 0.09, 0.1)
	_ring(upper, 0.56, 0.068, 0.074)
	_ring(upper + " " + lower, 0.5, 0.064, 0.074)
	_ring(lower, 0.42, 0.066, 0.074)
	_ring(lower, 0.12, 0.046, 0.05)
	_end()
	_block("orange", upper, Vector3(0.18 * x, 0.73, 0), Vector3(0.028, 0.075, 0.06))
	_block("orange", lower, Vector3(0.1 * x, 0.48, 0.06), Vector3(0.058, 0.06, 0.035))
	_begin("white", 0.1 * x, 0.003)
	_ring(lower, 0.14, 0.06, 0.064)
	_ring(lower, 0.37, 0.076, 0.084)
	_end()
	_begin("charcoal", 0.1 * x, 0)
	_ring(side + "Foot", 0.0, 0.066, 0.145, 0.05)
	_ring(side + "Foot", 0.06, 0.066, 0.14, 0.05)
	_ring(side + "Foot", 0.15, 0.055, 0.065)
	_end()


func _block(paint: String, bone: String, centre: Vector3, half_size: Vector3) -> void:
	_begin(paint, centre.x, centre.z)
	_ring(bone, centre.y - half_size.y, half_size.x, half_size.z)
	_ring(bone, centre.y + half_size.y, half_size.x, half_size.z)
	_end()


func _begin(paint: String, x: float, z: float) -> void:
	_surface = _surfaces[paint]
	_centre = Vector3(x, 0, z)
	_last_ring = []


## Extends the tube to height `y`. `bones` names one bone, or two that share the ring equally.
func _ring(bones: String, y: float, half_width: float, half_depth: float, z := 0.0) -> void:
	var ring: Array[Vector3] = []
	for corner in OUTLINE:
		ring.append(_centre + Vector3(corner.x * half_width, y, corner.y * half_depth + z))
	if _last_ring.is_empty():
		_first_ring = ring
		_first_bones = bones
	else:
		for i in ring.size():
			var corners: Array[Vector3] = [_last_ring[i - 1], _last_ring[i], ring[i], ring[i - 1]]
			var outward := Vector3(
				OUTLINE[i - 1].x + OUTLINE[i].x, 0, OUTLINE[i - 1].y + OUTLINE[i].y
			)
			_face(corners, [_last_bones, _last_bones, bones, bones], outward)
	_last_ring = ring
	_last_bones = bones


func _end() -> void:
	var along := Vector3.UP * (_last_ring[0].y - _first_ring[0].y)
	_face(_first_ring, [_first_bones], -along)
	_face(_last_ring, [_last_bones], along)


## A flat polygon that faces `outward`. `bones` has an entry for each corner, or one for all.
func _face(corners: Array[Vector3], bones: Array[String], outward: Vector3) -> void:
	var normal := Plane(corners[0], corners[1], corners[2]).normal
	var flip := normal.dot(outward) < 0.0
	for i in range(1, corners.size() - 1):
		for corner: int in [0, i + 1, i] if flip else [0, i, i + 1]:
			var names := bones[corner % bones.size()].split(" ")
			_surface.set_bones(
				[_skeleton.find_bone(names[0]), _skeleton.find_bone(names[-1]), 0, 0]
			)
			_surface.set_weights([0.5, 0.5, 0, 0])
			_surface.set_normal(-normal if flip else normal)
			_surface.add_vertex(corners[corner])
