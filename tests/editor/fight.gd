extends SceneTree
## Runs a saved character as a game. It attacks with no lock and with one, and prints which enemy
## its model faced each time.

## In the model's space, in which +Z is ahead.
const ENEMIES := {
	"Behind": Vector3(0, 1, -1.5), "Near": Vector3(1, 1, 2), "Far": Vector3(-0.5, 1, 4)
}


func _initialize():
	_fight.call_deferred(JSON.parse_string(OS.get_cmdline_user_args()[0].uri_decode()))


func _fight(order):
	var body = load(order.scene).instantiate()
	root.add_child(body)
	var model = body.find_child("Model")
	body.get_node(order.turned).rotate_y(2.0)
	var still = body.basis if order.turned != "." else model.basis
	for title in ENEMIES:
		_add_enemy(title, model.to_global(ENEMIES[title]))
	for camera in Cast.all(body, "Camera3D"):
		camera.get_parent().look_at_from_position(Vector3.UP, model.to_global(Vector3(0, 1, 9)))
	for tick in 3:
		await physics_frame

	var lock = Cast.first(body, "LockOnAimAssist")
	var start = body.get_node(order.turned).transform
	var said = [await _attack(body, model)]
	body.get_node(order.turned).transform = start
	said.append("locked %s" % (lock.get_target().name if lock.try_lock() else "nothing"))
	said.append(await _attack(body, model))
	if not still.is_equal_approx(body.basis if order.turned != "." else model.basis):
		said.append("turned the wrong node")
	print(", ".join(said))
	quit()


func _attack(body, model):
	var attack = AimAssistParameters.new()
	attack.shape = SphereShape3D.new()
	attack.shape.radius = 6.0
	var assist = Cast.first(body, "AttackAimAssist")
	assist.try_retarget_character(body, attack)
	await physics_frame
	assist.cancel()
	for title in ENEMIES:
		var way = model.to_local(root.get_node(title).global_position)
		if absf(atan2(way.x, way.z)) < 0.01:
			return "faced " + title
	return "faced nothing"


func _add_enemy(title, place):
	var enemy = Area3D.new()
	enemy.name = title
	enemy.position = place
	enemy.add_child(CollisionShape3D.new())
	enemy.get_child(0).shape = SphereShape3D.new()
	root.add_child(enemy)
