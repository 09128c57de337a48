class_name Session
extends Node
## Hosts, joins and leaves a game. Whatever goes wrong, it says so and goes back to playing alone.

signal started
signal ended
signal reported(message: String)

const LOOPBACK := "127.0.0.1"
const DEFAULT_PORT := 24650
const MAX_GUESTS := 4

## Seconds to wait for a host's answer.
@export var join_timeout := 6.0

## True on a host that has no player of its own.
var dedicated := false

@onready var _join_timer: Timer = $JoinTimer


func _ready() -> void:
	multiplayer.connected_to_server.connect(_on_joined)
	# Deferred, since the peer must not be replaced while it is being polled.
	multiplayer.connection_failed.connect(_on_join_failed, CONNECT_DEFERRED)
	multiplayer.server_disconnected.connect(leave.bind("Lost the host."), CONNECT_DEFERRED)
	_join_timer.timeout.connect(_on_join_failed)


## Port 0 takes any free port, and the address "*" listens on every interface.
func host(port: int, address := LOOPBACK, without_player := false) -> void:
	_close()
	if port < 0 or port > 65535:
		leave("Could not host: the port must be a number up to 65535.")
		return
	if address != "*" and not address.is_valid_ip_address():
		leave('Could not host: "%s" is not an IP address.' % address)
		return
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(address)
	if not _is_free(port, address) or peer.create_server(port, MAX_GUESTS) != OK:
		leave("Could not host: port %d is in use, or not available on %s." % [port, address])
		return
	# Guests talk only to the host.
	(multiplayer as SceneMultiplayer).server_relay = false
	multiplayer.multiplayer_peer = peer
	dedicated = without_player
	started.emit()
	_report("Hosting on %s, port %d" % [address, peer.host.get_local_port()])


func join(address: String, port: int) -> void:
	_close()
	if port < 1 or port > 65535:
		leave("Could not join: the port must be a number from 1 to 65535.")
		return
	var ip := IP.resolve_hostname(address) if address else ""
	var peer := ENetMultiplayerPeer.new()
	if not ip.is_valid_ip_address() or peer.create_client(ip, port) != OK:
		leave('Could not join: "%s" is not a known address.' % address)
		return
	multiplayer.multiplayer_peer = peer
	_join_timer.start(join_timeout)
	_report("Joining %s, port %d" % [address, port])


func leave(reason := "Left the game.") -> void:
	_close()
	_report(reason + " Playing alone.")


func is_online() -> bool:
	return multiplayer.multiplayer_peer is ENetMultiplayerPeer


func _close() -> void:
	_join_timer.stop()
	if is_online():
		ended.emit()
		multiplayer.multiplayer_peer.close()
		multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


## ENet logs an engine error for a port that is taken, so ask first.
func _is_free(port: int, address: String) -> bool:
	return PacketPeerUDP.new().bind(port, address) == OK


func _on_joined() -> void:
	_join_timer.stop()
	dedicated = false
	started.emit()
	_report("Joined the game.")


func _on_join_failed() -> void:
	leave("Could not join: no host answered, or its game is full.")


func _report(message: String) -> void:
	print(message)
	reported.emit(message)
