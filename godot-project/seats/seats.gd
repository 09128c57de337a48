class_name Seats
extends Node
## Moves the player from seat to seat: on foot, or by a jump straight to an area.

## How near the trooper must stand to take a seat, in metres.
const REACH := 7.0

@export var trooper: Character
@export var hud: Hud
## One for each area, the trooper's first. The actions `area_1`, `area_2` and so on jump to them.
@export var seats: Array[Seat] = []

var current: Seat
## Keeps the player in the current seat.
var locked := false

@onready var _start := trooper.global_transform


func _ready() -> void:
	for seat in seats:
		hud.areas.add_area(seat.display.area)
	take(seats[0])


func _process(_delta: float) -> void:
	var near := _find_seat_in_reach()
	hud.show_prompt("Take over " + near.title if near else "")


func _unhandled_input(event: InputEvent) -> void:
	if locked:
		return
	if event.is_action_pressed(&"use"):
		_use()
	elif event.is_action_pressed(&"next_area"):
		jump_to((seats.find(current) + 1) % seats.size())
	for area in seats.size():
		if event.is_action_pressed("area_%d" % (area + 1)):
			jump_to(area)


func take(seat: Seat) -> void:
	current = seat
	for each in seats:
		each.set_taken(each == seat)
	trooper.visible = is_on_foot()
	trooper.process_mode = PROCESS_MODE_INHERIT if is_on_foot() else PROCESS_MODE_DISABLED
	hud.switch_to(seat.display)


func jump_to(area: int) -> void:
	if area == 0:
		trooper.teleport(_start)
	take(seats[area])


func is_on_foot() -> bool:
	return current == seats[0]


func _use() -> void:
	var near := _find_seat_in_reach()
	if near:
		take(near)
	elif not is_on_foot():
		trooper.teleport(current.global_transform)
		take(seats[0])


func _find_seat_in_reach() -> Seat:
	if is_on_foot() and not locked:
		for seat in seats:
			if (
				seat != current
				and seat.global_position.distance_to(trooper.global_position) < REACH
			):
				return seat
	return null
