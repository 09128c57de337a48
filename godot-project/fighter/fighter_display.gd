extends Display
## The share of the fighter's attacks that landed.

const GOOD_SHARE := 0.75

@export var fighter: Fighter


func update(hud: Hud) -> void:
	var score := fighter.score
	var share := score.get_share(Boresight.correction_enabled)
	var text := Hud.NOTHING if is_nan(share) else "%d%%" % roundi(share * 100.0)
	hud.show_headline("Attacks that landed", text, share >= GOOD_SHARE)
	hud.readouts.show_value("With assist", "%d of %d" % [score.landed[true], score.made[true]])
	hud.readouts.show_value("Without", "%d of %d" % [score.landed[false], score.made[false]])
	hud.readouts.show_value("Hits taken", str(fighter.hurtbox.hits))
	hud.readouts.show_value("State", fighter.states.current.name)
