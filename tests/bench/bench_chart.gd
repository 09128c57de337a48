class_name BenchChart
## Draws each ratio as a bar, with a line at the peer's cost.

const WIDTH := 860
const ROW := 26
const LEFT := 430
## The pixels for a ratio of 1.
const SCALE := 190.0
const LONGEST := 2.0


static func to_svg(ratios: Dictionary[String, float]) -> String:
	var height := ROW * (ratios.size() + 1)
	var svg := '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"' % [WIDTH, height]
	svg += ' font-family="sans-serif" font-size="13">\n'
	svg += '<rect width="%d" height="%d" fill="#fff"/>\n' % [WIDTH, height]
	var top := ROW / 2.0
	for title: String in ratios:
		svg += _row(title, ratios[title], top)
		top += ROW
	return svg + "</svg>\n"


static func _row(title: String, ratio: float, top: float) -> String:
	var length := clampf(ratio, 0.0, LONGEST) * SCALE
	var color := "#2a7f9e" if ratio <= 1.0 else "#d9822b"
	var line := LEFT + SCALE
	var end := maxf(LEFT + length, line) + 6
	var parts: PackedStringArray = [
		'<text x="%d" y="%d" text-anchor="end">%s</text>' % [LEFT - 8, top + 17, title],
		'<rect x="%d" y="%d" width="%d" height="16" fill="%s"/>' % [LEFT, top + 4, length, color],
		'<rect x="%d" y="%d" width="2" height="22"/>' % [line, top + 1],
		'<text x="%d" y="%d">%.2f×</text>' % [end, top + 17, ratio],
	]
	return "".join(parts) + "\n"
