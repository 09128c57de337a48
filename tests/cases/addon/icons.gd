extends TestCase

const ADDON := "res://addons/boresight"


func test_every_public_class_has_its_own():
	if OS.has_feature("template"):
		return skip("an exported game has no icon files")
	var manifest = ConfigFile.new()
	manifest.load(ADDON.path_join("boresight.gdextension"))
	var owners = {}
	for type in PublicApi.classes():
		var path = ADDON.path_join(manifest.get_value("icons", type, ""))
		var exists = ResourceLoader.exists(path, "Texture2D")
		check(exists, type + " has no icon in boresight.gdextension")
		if exists:
			var first_owner = owners.get_or_add(FileAccess.get_md5(path), type)
			check(first_owner == type, "%s has the icon of %s" % [type, first_owner])
