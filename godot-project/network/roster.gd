class_name Roster
extends MultiplayerSpawner
## Keeps one Puppeteer for each player. The host spawns them, and they appear on every peer.

const PUPPETEER := preload("puppeteer.tscn")
## Players start in a row along the firing line, at these distances to the right of the first.
const ROW: Array[float] = [0.0, -1.5, 1.5, -3.0, 3.0]

@export var session: Session
@export var seats: Seats

@onready var _start := seats.trooper.position


func _ready() -> void:
	spawn_function = _make_puppeteer
	session.started.connect(_on_started)
	session.ended.connect(_on_ended)
	multiplayer.peer_connected.connect(_add)
	multiplayer.peer_disconnected.connect(_remove)


func find(peer_id: int) -> Puppeteer:
	return get_node_or_null(str(peer_id))


# Only the range is shared, so the other seats are locked meanwhile.
func _on_started() -> void:
	seats.jump_to(0)
	seats.locked = true
	if session.dedicated:
		seats.trooper.hide()
		seats.trooper.process_mode = PROCESS_MODE_DISABLED
	else:
		_add(multiplayer.get_unique_id())


func _on_ended() -> void:
	for puppeteer in get_children():
		puppeteer.free()
	seats.locked = false
	seats.take(seats.current)


func _add(peer_id: int) -> void:
	if multiplayer.is_server():
		spawn([peer_id, _find_free_place()])


func _remove(peer_id: int) -> void:
	if find(peer_id) and is_multiplayer_authority():
		find(peer_id).queue_free()


func _make_puppeteer(data: Array) -> Puppeteer:
	var puppeteer: Puppeteer = PUPPETEER.instantiate()
	puppeteer.peer_id = data[0]
	puppeteer.place = data[1]
	puppeteer.name = str(puppeteer.peer_id)
	if puppeteer.peer_id == multiplayer.get_unique_id():
		puppeteer.character = seats.trooper
	return puppeteer


func _find_free_place() -> Vector3:
	for x in ROW:
		var place := _start + Vector3.RIGHT * x
		var is_clear := func(other: Puppeteer) -> bool: return other.place.distance_to(place) > 0.8
		if get_children().all(is_clear):
			return place
	return _start + Vector3.BACK * 2.0
