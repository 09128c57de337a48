class_name AnimatedPng
extends RefCounted
## Writes a looping APNG. Each frame keeps only the pixels that changed, so hold the camera still.

const SIGNATURE_SIZE := 8
const RGBA_8_BIT: PackedByteArray = [8, 6, 0, 0, 0]
const KEEP_AND_BLEND_OVER: PackedByteArray = [0, 1]

var _fps := 0
var _start := PackedByteArray()
var _frames := PackedByteArray()
var _frame_count := 0
var _sequence := 0
var _last_pixels := PackedInt32Array()


func _init(fps: int) -> void:
	_fps = fps


func add_frame(image: Image) -> void:
	image.convert(Image.FORMAT_RGB8)
	image.convert(Image.FORMAT_RGBA8)
	var png := _get_changes(image).save_png_to_buffer()
	var size := _to_bytes(image.get_width()) + _to_bytes(image.get_height())
	var corner := _to_bytes(0) + _to_bytes(0)
	var delay := _to_bytes(1 << 16 | _fps)
	_frames += _chunk("fcTL", _next_number() + size + corner + delay + KEEP_AND_BLEND_OVER)
	if _frame_count == 0:
		_start = png.slice(0, SIGNATURE_SIZE) + _chunk("IHDR", size + RGBA_8_BIT)
		_frames += _chunk("IDAT", _get_image_data(png))
	else:
		_frames += _chunk("fdAT", _next_number() + _get_image_data(png))
	_frame_count += 1


func save(path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.WRITE)
	var loop := _chunk("acTL", _to_bytes(_frame_count) + _to_bytes(0))
	return file and file.store_buffer(_start + loop + _frames + _chunk("IEND", []))


## `image`, but transparent where it is the same as the last.
func _get_changes(image: Image) -> Image:
	var pixels := image.get_data().to_int32_array()
	var changes := pixels.duplicate()
	for i in _last_pixels.size():
		if pixels[i] == _last_pixels[i]:
			changes[i] = 0
	_last_pixels = pixels
	return Image.create_from_data(
		image.get_width(), image.get_height(), false, Image.FORMAT_RGBA8, changes.to_byte_array()
	)


func _get_image_data(png: PackedByteArray) -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.big_endian = true
	stream.data_array = png.slice(SIGNATURE_SIZE)
	var data := PackedByteArray()
	while stream.get_available_bytes() > 0:
		var length := stream.get_u32()
		var type := stream.get_string(4)
		var from := stream.get_position()
		if type == "IDAT":
			data += stream.data_array.slice(from, from + length)
		stream.seek(from + length + 4)
	return data


func _chunk(type: String, data: PackedByteArray) -> PackedByteArray:
	var body := type.to_ascii_buffer() + data
	# Godot has no CRC-32 of its own, but a gzip stream ends with the one that PNG uses.
	var gzip := body.compress(FileAccess.COMPRESSION_GZIP)
	return _to_bytes(data.size()) + body + _to_bytes(gzip.decode_u32(gzip.size() - 8))


func _next_number() -> PackedByteArray:
	_sequence += 1
	return _to_bytes(_sequence - 1)


func _to_bytes(number: int) -> PackedByteArray:
	return [number >> 24 & 255, number >> 16 & 255, number >> 8 & 255, number & 255]
