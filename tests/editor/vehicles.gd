@tool
class_name Vehicles
## Turrets as a user has them before any set-up. In each, the mesh "Tube" shoots along its own +Y.

const RING := Vector3(0, 1.5, 0.5)
const TRUNNION := Vector3(0, 1.6, -0.5)
## From an upright cylinder to one that lies along -Z.
const AHEAD := Basis(Vector3.RIGHT, -PI / 2)


## `names` are those of the hull, the turret and the gun, which are meshes.
## `options`: `beside` for a gun that is no child of the turret, `baked` for one whose origin is on
## the ground, `basis` for the parts' own axes, and `raised` and `taper` for the barrel.
static func tank(names = ["Hull", "Turret", "Gun"], options = {}):
	var scene = Node3D.new()
	scene.name = "Vehicle"
	var own = options.get("basis", Basis())
	var hull = _part(scene, names[0], Transform3D(own), _box(3, 1, 5), Vector3(0, 0.5, 0))
	var turret = _part(hull, names[1], Transform3D(own, RING), _box(2, 1, 2), RING)
	_part(turret, "Aerial", Transform3D(own, RING), _box(0.02, 6, 0.02), RING + Vector3(0.8, 3, 0))
	var origin = Vector3.ZERO if options.get("baked") else TRUNNION
	var seat = hull if options.get("beside") else turret
	var gun = _part(seat, names[2], Transform3D(own, origin), _box(0.25, 0.25, 1), TRUNNION)
	var lie = Basis(Vector3.RIGHT, deg_to_rad(options.get("raised", 0.0))) * AHEAD
	add_tube(gun, Transform3D(lie, TRUNNION + lie.y * 2.0), options.get("taper", 1.0))
	return scene


## A head on a post. Its barrel is along +X, and its origin is on the ground.
static func sentry():
	var scene = Node3D.new()
	scene.name = "Sentry"
	_part(scene, "sentry_BASE", Transform3D(), _box(1, 1, 1), Vector3(0, 0.5, 0))
	var head = _part(scene, "sentry_top", Transform3D(), _box(1, 1, 1), Vector3(0, 1.5, 0))
	var tool = SurfaceTool.new()
	tool.append_from(head.mesh, 0, Transform3D())
	var lie = Transform3D(Basis(Vector3.BACK, -PI / 2), Vector3(2, 1.8, 0))
	tool.append_from(_cylinder(1.0), 0, lie)
	head.mesh = tool.commit()
	return scene


## `place` is in the scene.
static func add_tube(parent, place, taper = 1.0):
	var tube = Cast.add(MeshInstance3D.new(), "Tube", parent)
	tube.mesh = _cylinder(taper)
	tube.transform = _in_scene(parent).affine_inverse() * place
	return tube


## A function that gives the tip and the direction of a barrel, in the world. That line is
## along the `axis` of the mesh of `gun`, through the middle of that mesh's foremost corners.
static func bore(gun, axis):
	var corners = Array(gun.mesh.get_faces())
	var front = Series.worst(corners.map(axis.dot))
	var depth = gun.get_aabb().get_longest_axis_size() * 0.005
	corners = corners.filter(func(corner): return corner.dot(axis) > front - depth)
	var box = AABB(corners[0], Vector3.ZERO)
	var tip = corners.reduce(func(so_far, corner): return so_far.expand(corner), box).get_center()
	return func(): return [gun.to_global(tip), (gun.global_basis * axis).normalized()]


## In degrees.
static func miss(line, point):
	return rad_to_deg(line[1].angle_to(point - line[0]))


## A mesh with its origin at `place` and its middle at `middle`, both in the scene.
static func _part(parent, title, place, mesh, middle):
	var part = Cast.add(MeshInstance3D.new(), title, parent)
	part.transform = _in_scene(parent).affine_inverse() * place
	var tool = SurfaceTool.new()
	tool.append_from(mesh, 0, place.affine_inverse() * Transform3D(Basis(), middle))
	part.mesh = tool.commit()
	return part


static func _in_scene(node):
	return _in_scene(node.get_parent()) * node.transform if node else Transform3D()


static func _box(width, height, length):
	var box = BoxMesh.new()
	box.size = Vector3(width, height, length)
	return box


static func _cylinder(taper):
	var cylinder = CylinderMesh.new()
	cylinder.height = 4.0
	cylinder.bottom_radius = 0.15
	cylinder.top_radius = 0.15 * taper
	cylinder.radial_segments = 8
	cylinder.rings = 0
	return cylinder
