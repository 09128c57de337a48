extends TestCase
## Each peer turns its own character sharply, and measures all three as it draws them.

const PEERS := 3
const TURNS := [45, -45, 0, 45, -45, 45, -10]
const FRAMES_BETWEEN_TURNS := 25
const FRAMES_TO_SETTLE := 150

var _spawner := MultiplayerSpawner.new()
var _gunners := []
var _ready_peers := 0
var _finished_peers := 0
var _started := false


func _ready():
	_spawner.name = "Spawner"
	_spawner.spawn_function = _make_gunner
	add_child(_spawner)
	_spawner.spawn_path = ^".."
	_open(OS.get_cmdline_user_args())
	while _gunners.size() < PEERS:
		await frame()
	await frames(3)
	_report.rpc_id(1, "ready")
	while not _started:
		await frame()
	_steer(_gunners.filter(func(gunner): return gunner.is_multiplayer_authority())[0])
	var views = await _watch()
	for i in PEERS:
		_judge(_gunners[i], views[i])
	print("\n".join(failures) + "\nfail" if failures else "pass", " with %d checks" % checks)
	_report.rpc_id(1, "finished")


func _open(args):
	var peer = ENetMultiplayerPeer.new()
	if args[0] == "host":
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(0)
		print("port ", peer.host.get_local_port())
	else:
		peer.create_client("127.0.0.1", int(args[1]))
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(_on_peer_connected)
	if multiplayer.is_server():
		_spawner.spawn(1)


func _on_peer_connected(id):
	if multiplayer.is_server() or id == 1:
		# A busy machine can starve a process for longer than the usual timeout.
		multiplayer.multiplayer_peer.get_peer(id).set_timeout(1024, 60000, 120000)
	if multiplayer.is_server():
		_spawner.spawn(id)


func _make_gunner(id):
	var workshop = add(Node3D.new())
	var gunner = Gunner.new(workshop).with_offset()
	# The spine can take each turn whole, so that the legs have no need to hurry.
	gunner.corrector.max_yaw = deg_to_rad(120)
	workshop.remove_child(gunner)
	workshop.free()
	gunner.request_ready()
	gunner.name = str(id)
	gunner.ray.name = "Eyes"
	gunner.aim_at(gunner.ray)
	gunner.ray.collision_mask = 0
	gunner.ray.smoothing_half_life = 0.0 if id == multiplayer.get_unique_id() else 0.05
	var synchronizer = MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_interval = 1 / 20.0
	synchronizer.replication_config = SceneReplicationConfig.new()
	for property in [^".:rotation", ^"Eyes:rotation"]:
		synchronizer.replication_config.add_property(property)
	gunner.add_child(synchronizer)
	gunner.set_multiplayer_authority(id)
	_gunners.append(gunner)
	return gunner


@rpc("any_peer", "call_local", "reliable")
func _report(stage):
	_ready_peers += int(stage == "ready")
	_finished_peers += int(stage == "finished")
	if stage == "ready" and _ready_peers == PEERS:
		_start.rpc()
	elif _finished_peers == PEERS:
		print("all finished")


@rpc("authority", "call_local", "reliable")
func _start():
	_started = true


func _steer(gunner):
	for yaw in TURNS:
		await frames(FRAMES_BETWEEN_TURNS)
		await get_tree().physics_frame
		gunner.rotation_degrees.y = yaw
		gunner.ray.rotation_degrees.x = yaw / 10.0


## Samples every gunner in every frame, until all have made their last turn and had time to settle.
func _watch():
	var views = _gunners.map(func(_gunner): return [])
	var settled = 0
	while settled < FRAMES_TO_SETTLE:
		await frame()
		for i in PEERS:
			var gunner = _gunners[i]
			var body = gunner.rotation_degrees.y
			views[i].append(
				{
					"root": gunner.root_yaw(),
					"body": body,
					"miss": gunner.miss_of_sky(),
					"barrel": gunner.muzzle.forward()
				}
			)
		if _gunners.all(func(gunner): return is_equal_approx(gunner.rotation_degrees.y, TURNS[-1])):
			settled += 1
	return views


func _judge(gunner, samples):
	var view = (
		"%s's view of %s"
		% [_role(multiplayer.get_unique_id()), _role(gunner.get_multiplayer_authority())]
	)
	if gunner.is_multiplayer_authority():
		view += " itself"
	var share = 0.0
	var shake = 0.0
	var gun_share = 0.0
	for i in range(1, samples.size()):
		var before = samples[i - 1]
		var now = samples[i]
		# In the frame of an update, the model may still be closing on the facing before it.
		var offset = Series.worst([absf(now.body - before.root), absf(before.body - before.root)])
		share = Series.worst([share, absf(now.root - before.root) / Series.worst([offset, 0.1])])
		var swing = Series.difference(before.barrel, now.barrel)
		gun_share = Series.worst(
			[gun_share, swing / Series.worst([swing + now.miss, before.miss, 0.1])]
		)
		if now.body == before.body:
			shake = Series.worst([shake, now.miss - before.miss])
	check_at_least(Series.span(samples.map(func(sample): return sample.root)), 5.0, view + ": turn")
	check_at_most(share, 0.07, view + ": share of the offset in one frame")
	check_at_most(shake, 0.01, view + ": gun's move away from its aim")
	check_at_most(samples[-1].miss, 0.1, view + ": settled miss")
	if not gunner.is_multiplayer_authority():
		check_at_most(gun_share, 0.25, view + ": share of the gun's swing in one frame")


func _role(id):
	return "the host" if id == 1 else "a client"
