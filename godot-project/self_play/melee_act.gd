extends FighterAct
## Makes the same seeded attacks with the assist off and on, as a player on a keyboard would:
## from about the right distance, holding the nearest of eight directions.

const Trolley := preload("res://range/trolley.gd")
const ATTACKS := 30
const SEED := 7

@export var dummies: Array[Dummy] = []
## Carries one of the dummies.
@export var trolley: Trolley


func play() -> void:
	var off := await _measure(false)
	var on := await _measure(true)
	expect(on >= 0.9, "too few attacks landed with the assist")
	expect(on >= off + 0.3, "the assist is not plainly better")
	expect(off > 0.0, "no attack can land without the assist")


func _measure(assisted: bool) -> float:
	await switch_correction(assisted)
	var random := RandomNumberGenerator.new()
	random.seed = SEED
	var landed := 0
	for i in ATTACKS:
		trolley.time = random.randf() * trolley.period
		await wait(0.03)
		var facing := Basis(Vector3.UP, random.randf() * TAU)
		var bearing := random.randf_range(-PI, PI)
		var way := (facing * Vector3.FORWARD).rotated(Vector3.UP, bearing)
		var spot := dummies[i % dummies.size()].global_position - way * random.randf_range(1.2, 2.8)
		await stand_at(Transform3D(facing, spot))
		_hold_keys(Vector2.UP.rotated(-snappedf(bearing, PI / 4.0)).round())
		if await attack(&"attack", 0.45):
			landed += 1
		_hold_keys(Vector2.ZERO)
	var share := landed / float(ATTACKS)
	var mode := "on" if assisted else "off"
	print("Assist %s: %d of %d attacks landed (%.0f%%)" % [mode, landed, ATTACKS, share * 100.0])
	return share


func _hold_keys(keys: Vector2) -> void:
	_push(&"move_left", -keys.x)
	_push(&"move_right", keys.x)
	_push(&"move_forward", -keys.y)
	_push(&"move_back", keys.y)
