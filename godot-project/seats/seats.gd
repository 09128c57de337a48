class_name Seats
extends Node
## Moves the player from seat to seat: on foot, or by a jump straight to an area.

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
		seat.set_taken(false)
		hud.areas.add_area(seat.display.area)
	take(seats[0])


func _process(_delta: float) -> void:
	var near := _find_seat_in_reach()
	if near != current and _is_walked(near):
		take(near)
	hud.show_prompt("Take over " + near.title if near != current else "")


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
	if current:
		current.set_taken(false)
		current.left.emit()
	current = seat
	seat.set_taken(true)
	seat.entered.emit()
	trooper.visible = is_on_foot()
	trooper.process_mode = PROCESS_MODE_INHERIT if is_on_foot() else PROCESS_MODE_DISABLED
	hud.switch_to(seat.display)


func jump_to(area: int) -> void:
	take(seats[area])
	if is_on_foot():
		trooper.teleport(_start if area == 0 else current.global_transform)


func is_on_foot() -> bool:
	return _is_walked(current)


func _is_walked(seat: Seat) -> bool:
	return seat.controls == trooper.controls


func _use() -> void:
	if not is_on_foot():
		trooper.teleport(current.global_transform)
		take(seats[0])
	elif _find_seat_in_reach() != current:
		take(_find_seat_in_reach())


## The trooper's own seat, when no other is near.
func _find_seat_in_reach() -> Seat:
	if locked or not is_on_foot():
		return current
	for seat: Seat in seats.slice(1):
		if seat.global_position.distance_to(trooper.global_position) < seat.reach:
			return seat
	return seats[0]
