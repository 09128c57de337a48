@abstract class_name State
extends Node
## One thing that the fighter can be doing.

## Plays as the state begins.
@export var clip := &""

@onready var character: Fighter = owner


func enter() -> void:
	character.animations.play(clip)


@abstract func physics_update(delta: float) -> void


func exit() -> void:
	pass


## Hands over to the sibling state of that name.
func go_to(state: NodePath) -> void:
	character.states.switch_to(character.states.get_node(state) as State)
