class_name NetworkMenu
extends CanvasLayer
## The Host and Join menu, and the line that shows the session's last message.

@export var session: Session
@export var seats: Seats

@onready var message: Label = %Message
@onready var _dialog: Control = %Dialog
@onready var _address: LineEdit = %Address
@onready var _port: LineEdit = %Port
@onready var _public: CheckButton = %Public
@onready var _host: Button = %Host
@onready var _leave: Button = %Leave


func _ready() -> void:
	session.reported.connect(message.set_text)
	_address.text = NetworkFlags.get_value("--join", Session.LOOPBACK)
	_port.text = NetworkFlags.get_value("--port", str(Session.DEFAULT_PORT))


func _unhandled_input(event: InputEvent) -> void:
	if _dialog.visible:
		# The game's keys rest while the menu is open.
		get_viewport().set_input_as_handled()
		if event.is_action_pressed(&"menu") or event.is_action_pressed(&"ui_cancel"):
			_set_open(false)
	elif event.is_action_pressed(&"menu"):
		_set_open(true)


func _set_open(open: bool) -> void:
	_dialog.visible = open
	_leave.disabled = not session.is_online()
	seats.current.set_taken(not open)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if open else Input.MOUSE_MODE_CAPTURED
	if open:
		_host.grab_focus()


func _on_host_pressed() -> void:
	_set_open(false)
	var address := NetworkFlags.get_value("--bind", Session.LOOPBACK)
	session.host(NetworkFlags.to_port(_port.text), "*" if _public.button_pressed else address)


func _on_join_pressed() -> void:
	_set_open(false)
	session.join(_address.text.strip_edges(), NetworkFlags.to_port(_port.text))


func _on_leave_pressed() -> void:
	_set_open(false)
	session.leave()
