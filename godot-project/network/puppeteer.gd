class_name Puppeteer
extends Node
## One player's part of the game. Its owner sends input to the host, the host moves the character,
## and the MultiplayerSynchronizer sends the result to everyone.
##
## No bone and nothing of Boresight's is sent: each peer works out the pose for itself.

const REMOTE_PLAYER := preload("remote_player.tscn")
## The rate at which a guest's characters close on the host's places, per second.
const CATCH_UP := 8.0

var peer_id := 0
## The local player on the owner's machine, and a remote player on every other.
var character: Character

# The synchronized properties.
var place := Vector3.ZERO
## Along the world's X and Z.
var move := Vector2.ZERO
## The yaw (x) and pitch (y) from the eyes to the aim point.
var aim := Vector2.ZERO
var gun := 0
var firing := false
var reloading := false
var sprinting := false
var jumping := false

@onready var _is_mine := peer_id == multiplayer.get_unique_id()
@onready var _on_host := multiplayer.is_server()


func _ready() -> void:
	if not _is_mine:
		character = REMOTE_PLAYER.instantiate()
		character.position = place
		add_child(character)
	character.teleport(Transform3D(Basis(Vector3.UP, aim.x), place))


func _physics_process(delta: float) -> void:
	if _is_mine:
		_send_input()
	else:
		_work_controls()
	if _on_host:
		place = character.position
	else:
		character.position = character.position.lerp(place, 1.0 - exp(-CATCH_UP * delta))


## Any peer can call this with any values, so the host checks both.
@rpc("any_peer", "call_local", "unreliable_ordered")
func take_input(
	new_move: Vector2,
	new_aim: Vector2,
	new_gun: int,
	fire: bool,
	reload: bool,
	sprint: bool,
	jump: bool
) -> void:
	if not _on_host or multiplayer.get_remote_sender_id() != peer_id:
		return
	if not (new_move.is_finite() and new_aim.is_finite()):
		return
	move = new_move.limit_length()
	aim = Vector2(wrapf(new_aim.x, -PI, PI), clampf(new_aim.y, -PI / 2.0, PI / 2.0))
	gun = clampi(new_gun, 0, character.weapons.guns.size() - 1)
	firing = fire
	reloading = reload
	sprinting = sprint
	jumping = jump


# The camera is beside the head, so its own angles would put the others' view off the target.
func _send_input() -> void:
	var controls := character.controls
	var weapons := character.weapons
	var way := character.aim_ray.get_aim_point() - character.aim_ray.global_position
	take_input.rpc_id(
		get_multiplayer_authority(),
		controls.move.rotated(-controls.yaw),
		Vector2(atan2(-way.x, -way.z), asin(way.normalized().y)),
		weapons.gun_index,
		controls.firing,
		weapons.is_reloading(),
		controls.sprinting,
		controls.jumping
	)


func _work_controls() -> void:
	var controls := character.controls
	var weapons := character.weapons
	controls.move = move.rotated(aim.x)
	controls.yaw = aim.x
	controls.pitch = aim.y
	controls.firing = firing
	controls.sprinting = sprinting
	controls.jumping = jumping
	if weapons.gun_index != gun:
		weapons.swap()
	if reloading:
		weapons.reload()
