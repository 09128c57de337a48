extends TestCase
## A loading screen reads a scene on other threads, and may build its nodes there too.

## The set-ups run side by side, and share the folder.
var _path := "user://every_class_%d.tscn" % OS.get_process_id()


func test_a_scene_with_every_class_loads():
	if lacks_threads():
		return
	var types = PublicApi.classes().filter(func(type): return not Engine.has_singleton(type))
	_save_scene_with(types)
	check_equal(ResourceLoader.load_threaded_request(_path, "", true), OK, "the request")
	while ResourceLoader.load_threaded_get_status(_path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		# Frames take no real time here, and the runner counts them.
		OS.delay_msec(1)
		await frame()
	var builder = Thread.new()
	builder.start(ResourceLoader.load_threaded_get(_path).instantiate)
	var scene = add(builder.wait_to_finish())
	DirAccess.remove_absolute(_path)

	for type in types:
		var loaded = scene.get_meta(type) if scene.has_meta(type) else scene.get_node(type)
		check_equal(loaded.get_class(), type, "the class of what was loaded")
		for property in _stored_floats(type):
			check_near(loaded.get(property), 0.125, 1e-6, "%s.%s" % [type, property])
	scene.free()


## Nodes are the root's children, and resources its metadata. A value that is not the default makes
## the load call its setter.
func _save_scene_with(types):
	var skeleton = Skeleton3D.new()
	for type in types:
		var object = ClassDB.instantiate(type)
		for property in _stored_floats(type):
			object.set(property, 0.125)
		if object is Node:
			object.name = type
			add(object, skeleton).owner = skeleton
		else:
			skeleton.set_meta(type, object)
	var scene = PackedScene.new()
	scene.pack(skeleton)
	ResourceSaver.save(scene, _path)
	skeleton.free()


func _stored_floats(type):
	var properties = ClassDB.class_get_property_list(type, true).filter(
		func(property):
			return property.type == TYPE_FLOAT and property.usage & PROPERTY_USAGE_STORAGE
	)
	return properties.map(func(property): return property.name)
