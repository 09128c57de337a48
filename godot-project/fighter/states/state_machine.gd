class_name StateMachine
extends Node
## Keeps one of its child states current.

@export var first: State

var current: State


func switch_to(next: State) -> void:
	if current:
		current.exit()
	current = next
	current.enter()
