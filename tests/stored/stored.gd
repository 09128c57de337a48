class_name Stored
## What users keep, as each release wrote it. Every folder here is one release's.

const FOLDER := "res://stored"
## How many ticks after a state are recorded with it.
const TICKS_AFTER := 5


## The classes that a scene can hold.
static func types():
	return PublicApi.classes().filter(func(type): return not Engine.has_singleton(type))


static func properties_of(type):
	return ClassDB.class_get_property_list(type, true).filter(
		func(property): return property.usage & PROPERTY_USAGE_STORAGE
	)


## Its properties by name. A resource among them is given by its own, or by its class.
static func values_of(object):
	var values = {}
	for property in properties_of(object.get_class()):
		values[property.name] = plain(object.get(property.name))
	return values


static func plain(value):
	if value is Array:
		return Array(value.map(plain))
	if value is Object:
		return values_of(value) if value.get_class() in types() else value.get_class()
	return value


## The files of every release whose names match `pattern`.
static func files(pattern):
	var found = []
	for release in DirAccess.get_directories_at(FOLDER):
		for file in DirAccess.get_files_at(FOLDER.path_join(release)):
			if file.match(pattern):
				found.append(FOLDER.path_join(release).path_join(file))
	return found
