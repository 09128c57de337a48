extends SceneTree
## Writes the fighter's clips. Run it after changing `fighter_clips.gd`:
##
##     godot --headless --path godot-project --script art/build_fighter.gd

const Rig := preload("rig.gd")
const FighterClips := preload("fighter_clips.gd")


func _initialize() -> void:
	var skeleton := Rig.new_skeleton()
	ResourceSaver.save(FighterClips.new(skeleton).build(), "res://fighter/clips.tres")
	skeleton.free()
	quit()
