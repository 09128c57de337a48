class_name Crowd
extends Node3D
## Fills the stands with characters who track the player. They exist only while it is open.

const MEMBER := preload("member.tscn")
const ROW_LENGTH := 50
const ARC := deg_to_rad(140.0)
const FIRST_ROW := Vector3(0.0, 1.5, -16.6)
const ROW_STEP := Vector3(0.0, 0.6, -1.2)
## Adding them all in one frame would make the game hitch.
const ARRIVALS_PER_FRAME := 10
const ABOVE_PLAYER := Vector3(0.0, 2.15, 0.0)

@export var player: Node3D
@export var size := 300

var members: Array[CrowdMember] = []
var uses_look_at := false:
	set(value):
		uses_look_at = value
		for member in members:
			member.use_look_at(value)

@onready var _beacon: Node3D = $Beacon


func _ready() -> void:
	close()


func _process(_delta: float) -> void:
	_beacon.global_position = player.global_position + ABOVE_PLAYER
	_shrink_to(size)
	for i in mini(size - members.size(), ARRIVALS_PER_FRAME):
		_add_member()


func open() -> void:
	show()
	process_mode = PROCESS_MODE_INHERIT


func close() -> void:
	hide()
	process_mode = PROCESS_MODE_DISABLED
	_shrink_to(0)


func _add_member() -> void:
	var row := floorf(members.size() / float(ROW_LENGTH))
	var place := members.size() % ROW_LENGTH + fmod(row, 2.0) / 2.0
	var member: CrowdMember = MEMBER.instantiate()
	member.position = FIRST_ROW + ROW_STEP * row
	member.transform = member.transform.rotated(Vector3.UP, (place / ROW_LENGTH - 0.5) * ARC)
	add_child(member)
	member.track(_beacon)
	member.use_look_at(uses_look_at)
	members.append(member)


func _shrink_to(count: int) -> void:
	for member: CrowdMember in members.slice(count):
		member.queue_free()
	members.resize(mini(count, members.size()))
