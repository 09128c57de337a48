extends Act
## Watches the bot, in view so that its pose is corrected, and measures it at each hit.

const MAX_MISS := 0.05

@export var start: Node3D
@export var bot: Character

var _hits := 0
var _worst := 0.0


func play() -> void:
	place_player(start)
	await track(bot, 1.0)
	bot.weapons.target_hit.connect(_on_hit)
	await wait(10.0)
	print("Bot: worst miss %.3f° in %d hits" % [_worst, _hits])
	expect(_hits > 0, "the bot hit nothing")
	expect(_worst <= MAX_MISS, "the bot's barrel missed by %.3f°" % _worst)


func _on_hit() -> void:
	_hits += 1
	_worst = maxf(_worst, rad_to_deg(bot.miss_meter.miss))
