@tool
extends Node
## Opened in the editor, this prints the F1 help of each class given as an argument, and quits.


func _ready() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	# Asking for a page waits for the thread that loads the help. The extensions' is added just after.
	EditorInterface.get_script_editor().goto_help("class_name:Object")
	await get_tree().process_frame
	await get_tree().process_frame
	for type in OS.get_cmdline_user_args():
		var text := _open_page(type)
		# A page is laid out on a thread. Going on before that is done can crash the editor.
		await get_tree().process_frame
		while not text.is_finished():
			await get_tree().process_frame
		for line in text.get_parsed_text().split("\n", false):
			print("help %s %s" % [type, line])
	get_tree().quit()


func _open_page(type: String) -> RichTextLabel:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + type)
	var page := editor.find_children(type, "EditorHelp", true, false)[0]
	return page.find_children("*", "RichTextLabel", false, false)[0]
