extends SceneTree
## Runs a saved character as a game, and prints the worst miss of its barrels, in degrees.
##
## The argument is JSON: the scene, the clips to play, and the barrels. Each of those is the name of
## a node, and the way down its barrel. The line starts at the front of the node's own meshes.
## If the clips have `kicks`, only the miss between those counts.

const TURNS := [Vector3.ZERO, Vector3(0.3, 0.4, 0), Vector3(-0.1, -0.5, 0)]
const WALL := 15.0


func _initialize():
	_play.call_deferred(JSON.parse_string(OS.get_cmdline_user_args()[0].uri_decode()))


func _play(order):
	var scene = load(order.scene).instantiate()
	root.add_child(scene)
	_add_wall()
	if order.clips:
		Cast.play(scene, order.clips)
	var barrels = order.barrels.map(func(barrel): return _barrel(scene, barrel))
	var camera = Cast.first(scene, "Camera3D")
	var walkers = Cast.all(scene, "WalkerTorsoStabilizer")
	var misses = []
	for turn in TURNS:
		camera.rotation = turn
		for walker in walkers:
			walker.set_aim_angles(turn.y, turn.x)
		var seen = []
		for frame in 150:
			await process_frame
			var wall = Plane(Vector3.BACK, -WALL)
			var point = wall.intersects_ray(camera.global_position, -camera.global_basis.z)
			if frame >= 90:
				seen += barrels.map(func(barrel): return barrel.call(point))
		misses += [seen.min()] if order.kicks else seen
	print("miss ", Series.worst(misses))
	quit()


func _add_wall():
	var wall = StaticBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(200, 200, 2)
	wall.add_child(shape)
	wall.position.z = -WALL - 1.0
	root.add_child(wall)


## A function that gives the angle by which the barrel misses a point.
func _barrel(scene, barrel):
	var gun = scene.find_child(barrel[0].get_slice("/", 0), true, false)
	if "/" in barrel[0]:
		gun = gun.get_node(barrel[0].split("/", true, 1)[1])
	var axis = str_to_var(barrel[1])
	var tip = _front_of(gun, axis)
	return func(point):
		return rad_to_deg((gun.global_basis * axis).angle_to(point - gun.to_global(tip)))


## The middle of the mesh's foremost corners, or the origin of a node that has no mesh.
func _front_of(gun, axis):
	if gun is not MeshInstance3D:
		return Vector3.ZERO
	var corners = Array(gun.mesh.get_faces())
	var front = Series.worst(corners.map(axis.dot))
	var depth = gun.get_aabb().get_longest_axis_size() * 0.005
	corners = corners.filter(func(corner): return corner.dot(axis) > front - depth)
	return (
		corners
		. reduce(func(box, corner): return box.expand(corner), AABB(corners[0], Vector3.ZERO))
		. get_center()
	)
