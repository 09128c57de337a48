extends SceneTree
## Writes the trooper's scene, skinned mesh and clips to `character/trooper/`.
##
## Run it after changing a file in this folder or moving a gun's `LeftGrip` marker:
##
##     godot --headless --path godot-project --script art/build_trooper.gd

const Rig := preload("rig.gd")
const Body := preload("body.gd")
const Clips := preload("clips.gd")
const FOLDER := "res://character/trooper/"


func _initialize() -> void:
	var model := Node3D.new()
	model.name = "Trooper"
	var skeleton := Rig.new_skeleton()
	_add(skeleton, "Skeleton3D", model, model)

	var body := MeshInstance3D.new()
	body.mesh = _save(Body.new(skeleton).build(), "mesh.tres")
	body.skin = skeleton.create_skin_from_rest_transforms()
	body.skeleton = ^".."
	_add(body, "Body", skeleton, model)

	var player := AnimationPlayer.new()
	var clips: AnimationLibrary = _save(Clips.new(skeleton).build(), "clips.tres")
	player.add_animation_library("", clips)
	_add(player, "AnimationPlayer", model, model)

	# The crowd's own library: the `step` clip animates a node that only a full character has.
	var crowd_clips := AnimationLibrary.new()
	crowd_clips.add_animation("idle", clips.get_animation("idle").duplicate() as Animation)
	_save(crowd_clips, "crowd_clips.tres")

	var scene := PackedScene.new()
	scene.pack(model)
	_save(scene, "trooper.tscn")
	model.free()
	quit()


func _add(node: Node, node_name: String, parent: Node, model: Node) -> void:
	node.name = node_name
	parent.add_child(node)
	node.owner = model


## Keeps the file's UID, by which other scenes refer to it.
func _save(resource: Resource, file: String) -> Resource:
	var path := FOLDER + file
	var uid := ResourceLoader.get_resource_uid(path)
	resource.take_over_path(path)
	ResourceSaver.save(resource, path)
	ResourceSaver.set_uid(path, ResourceUID.create_id() if uid == ResourceUID.INVALID_ID else uid)
	return resource
