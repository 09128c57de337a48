class_name PublicApi
## What the addon gives to scripts and scenes, as the running engine has it.

const NOT_PROPERTIES := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


## The extension's classes that a script can name, which leaves out the internal ones.
static func classes() -> Array[String]:
	var found: Array[String] = []
	for type: String in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and _can_be_named(type):
			found.append(type)
	return found


## One line for each class, member and project setting.
static func entries() -> Array[String]:
	var lines := _settings()
	for type in classes():
		lines.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
		if Engine.has_singleton(type):
			lines.append(type + " is a singleton")
		for member in _constants(type) + _properties(type) + _methods(type) + _signals(type):
			lines.append("%s %s" % [type, member])
	return lines


## ClassDB does not say which classes are internal, but the compiler refuses them.
static func _can_be_named(type: String) -> bool:
	var script := GDScript.new()
	script.source_code = "var instance: " + type
	Engine.print_error_messages = false
	var result := script.reload()
	Engine.print_error_messages = true
	return result == OK


static func _settings() -> Array[String]:
	var lines: Array[String] = []
	for setting in ProjectSettings.get_property_list():
		var path: String = setting.name
		if path.begins_with("boresight/"):
			var default := var_to_str(ProjectSettings.property_get_revert(path))
			lines.append("ProjectSettings %s = %s" % [_typed(setting), default])
	return lines


static func _constants(type: String) -> Array[String]:
	var lines: Array[String] = []
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var value := ClassDB.class_get_integer_constant(type, constant)
		lines.append("const %s = %d" % [constant, value])
	return lines


static func _properties(type: String) -> Array[String]:
	var lines: Array[String] = []
	var is_singleton := Engine.has_singleton(type)
	var fresh: Object = Engine.get_singleton(type) if is_singleton else ClassDB.instantiate(type)
	for property in ClassDB.class_get_property_list(type, true):
		if property.usage & NOT_PROPERTIES:
			continue
		var property_name: String = property.name
		var keyword := "@export var" if property.usage & PROPERTY_USAGE_STORAGE else "var"
		var default := var_to_str(fresh.get(property_name))
		lines.append("%s %s = %s" % [keyword, _typed(property), default])
	if not is_singleton and fresh is not RefCounted:
		fresh.free()
	return lines


## The getters and setters that stand behind properties are left out, as they are in the help.
static func _methods(type: String) -> Array[String]:
	var accessors: Array[StringName] = []
	for property in ClassDB.class_get_property_list(type, true):
		var property_name: String = property.name
		accessors.append(ClassDB.class_get_property_getter(type, property_name))
		accessors.append(ClassDB.class_get_property_setter(type, property_name))
	var lines: Array[String] = []
	for method in ClassDB.class_get_method_list(type, true):
		if method.name not in accessors:
			var keyword := "static func" if method.flags & METHOD_FLAG_STATIC else "func"
			var returned: Dictionary = method["return"]
			lines.append("%s %s -> %s" % [keyword, _signature(method), _type_of(returned)])
	return lines


static func _signals(type: String) -> Array[String]:
	var lines: Array[String] = []
	for info in ClassDB.class_get_signal_list(type, true):
		lines.append("signal " + _signature(info))
	return lines


static func _signature(method: Dictionary) -> String:
	var arguments: PackedStringArray = []
	for argument: Dictionary in method.args:
		arguments.append(_typed(argument))
	var defaults: Array = method.default_args
	for i in range(-defaults.size(), 0):
		arguments[i] += " = " + var_to_str(defaults[i])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _typed(info: Dictionary) -> String:
	return "%s: %s" % [info.name, _type_of(info)]


static func _type_of(info: Dictionary) -> String:
	var type: int = info.type
	if type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if type == TYPE_ARRAY and info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return info.class_name if type == TYPE_OBJECT else type_string(type)
