extends SceneTree
## Writes the fighter's clips. Run it after changing `fighter_clips.gd`:
##
##     godot --headless --path godot-project --script art/build_fighter.gd

const Rig := preload("rig.gd")
const FighterClips := preload("fighter_clips.gd")
const PATH := "res://fighter/clips.tres"


func _initialize() -> void:
	var skeleton := Rig.new_skeleton()
	# Scenes refer to the file by its UID, which saving would drop.
	var uid := ResourceLoader.get_resource_uid(PATH)
	ResourceSaver.save(FighterClips.new(skeleton).build(), PATH)
	ResourceSaver.set_uid(PATH, uid)
	skeleton.free()
	quit()
