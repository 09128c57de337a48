class_name Score
extends Node
## Counts the attacks made and landed, apart for the assist off and on.

var made: Dictionary[bool, int] = {false: 0, true: 0}
var landed: Dictionary[bool, int] = {false: 0, true: 0}


## Counts an attack, and returns what to call if it lands.
func count_attack() -> Callable:
	var assisted := Boresight.correction_enabled
	made[assisted] += 1
	return func() -> void: landed[assisted] += 1


## From 0 to 1, or NAN before the first attack.
func get_share(assisted: bool) -> float:
	return landed[assisted] / float(made[assisted])
