extends SceneTree
## Prints the public API, for `cargo xtask` to compare with `api.txt`.


func _initialize() -> void:
	for entry in PublicApi.entries():
		print("api ", entry)
	quit()
