extends TestCase
## Whether an `AimRay` goes through a camera or the eyes, and when it is no aim at all.

const AUTO := {"properties": {"aim_pose": AimCorrector.POSE_AUTO}}

var _gunner: Gunner
var _pivot: Node3D
var _camera: Camera3D


func test_a_scope_of_its_own_leads_the_aim():
	await _spawn()
	var scope = Props.camera(_gunner, Gunner.EYES)
	scope.rotation_degrees.x = 25
	scope.make_current()
	await seconds(1)
	check_at_most(_miss_along(scope), 0.1, "the miss of the scope's view")


func test_a_scope_on_the_gun_does_not_chase_itself():
	await _spawn()
	_pivot.rotation_degrees.x = 20
	var scope = Props.camera(_gunner.muzzle, Vector3.ZERO)
	scope.rotation_degrees.x = 5
	scope.make_current()
	await seconds(1)
	check_at_most(_miss_along(_camera), 0.1, "the miss of camera_node's view")


func test_another_peers_gun_follows_its_camera_once_that_is_turned():
	await _spawn()
	Props.camera(self).make_current()
	_gunner.rotation_degrees.y = 40
	await seconds(1)
	check_at_most(_gunner.miss_of_sky(), 0.1, "the miss of the eyes' view, with only a body turned")
	_pivot.rotation_degrees.x = 30
	await seconds(1)
	check_at_most(_miss_along(_camera), 0.1, "the miss with the pivot turned")
	_pivot.rotation_degrees.x = 0
	await seconds(1)
	check_at_most(_miss_along(_camera), 0.1, "the miss with the pivot turned back")
	_gunner.ray.rotation_degrees.x = 15
	await seconds(1)
	check_at_most(_gunner.miss_of_sky(), 0.1, "the miss with the ray itself turned")


func test_an_idle_ray_leaves_the_clip_alone_until_it_is_turned():
	_gunner = Gunner.new(self, AUTO)
	_gunner.ray.idle_until_turned = true
	_gunner.aim_at(_gunner.ray)
	var wall = Props.wall(self, 10)
	await seconds(0.5)
	var idle = _gunner.ray.save_state()
	check_at_most(_gunner.turn(), 0.01, "the gun's turn")
	check_equal(_gunner.corrector.get_status(), AimCorrector.STATUS_OFF, "the status")
	check_equal(_gunner.ray.get_collider(), wall, "what the ray hits")
	wall.free()
	for pitch in [20, 0]:
		_gunner.ray.rotation_degrees.x = pitch
		await seconds(1)
		check_at_most(_gunner.miss_of_sky(), 0.1, "the miss at %d°" % pitch)
	var turned = _gunner.ray.save_state()
	_gunner.ray.load_state(idle)
	await seconds(1.5)
	check_at_most(_gunner.turn(), 0.01, "the gun's turn, rolled back")
	_gunner.ray.load_state(turned)
	await seconds(1)
	check_at_most(_gunner.miss_of_sky(), 0.1, "the miss, rolled forward")


func test_a_walker_is_not_held_by_an_idle_ray():
	var mech = Mech.new(self)
	var ray = AimRay.new()
	ray.idle_until_turned = true
	ray.rotation_degrees.y = 60
	mech.add_child(ray)
	mech.stabilizer.aim_node = ray.get_path()
	await seconds(1)
	check_near(mech.yaw_of(mech.muzzles[0]), 0, 3, "the gun's yaw")


## A player whose camera looks 10° down from a pivot, and is current.
func _spawn():
	_gunner = Gunner.new(self, AUTO)
	_pivot = add(Node3D.new(), _gunner)
	_pivot.position = Gunner.EYES
	_camera = Props.camera(_pivot, Vector3.ZERO)
	_camera.rotation_degrees.x = -10
	_camera.make_current()
	_gunner.ray.camera_node = _camera.get_path()
	_gunner.aim_at(_gunner.ray)
	await frames(3)


func _miss_along(camera):
	return _gunner.muzzle.miss(camera.global_transform * Vector3(0, 0, -100))
