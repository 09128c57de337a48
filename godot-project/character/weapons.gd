class_name Weapons
extends Node
## Fires, reloads and swaps a character's guns. The AimCorrector finds whichever is in the hand.

signal drawn(gun: Gun)
signal fired
signal target_hit
signal reload_started

## Seconds that a shot waits for a lowered gun to come up.
const RAISE_TIME := 0.25

@export var controls: Controls
@export var aim_ray: AimRay
@export var corrector: AimCorrector
@export var guns: Array[PackedScene] = []
## The gun in the hand. The scene starts with the first of `guns` there.
@export var gun: Gun

var gun_index := 0

@onready var _cooldown: Timer = $Cooldown
@onready var _reload: Timer = $Reload


func _process(_delta: float) -> void:
	# The jump's clip carries the gun low. This aims it all the same.
	corrector.raise_gun = controls.firing and not is_reloading()
	if is_lowered():
		_cooldown.start(RAISE_TIME)
	if controls.firing and _cooldown.is_stopped() and not is_reloading() and not is_at_wall():
		if gun.ammo > 0:
			fire()
		else:
			reload()


func swap() -> void:
	if is_reloading():
		return
	gun_index = (gun_index + 1) % guns.size()
	var next: Gun = guns[gun_index].instantiate()
	next.transform = gun.transform
	gun.add_sibling(next)
	gun.queue_free()
	gun = next
	corrector.projectile_speed = gun.projectile_speed
	drawn.emit(gun)


func fire() -> void:
	var launcher := gun as Launcher
	if launcher:
		launcher.launch(corrector.get_muzzle_transform()).target_hit.connect(target_hit.emit)
	else:
		_shoot()
	_cooldown.start(gun.shot_interval)
	fired.emit()


func reload() -> void:
	if is_reloading() or gun.ammo == gun.magazine_size:
		return
	_reload.start()
	reload_started.emit()


func is_reloading() -> bool:
	return not _reload.is_stopped()


func is_lowered() -> bool:
	return Boresight.correction_enabled and not corrector.is_aiming()


func is_at_wall() -> bool:
	return corrector.get_wall_avoidance() > 0.1


## The shot lands where the AimRay says, unless something stands in front of the muzzle.
func _shoot() -> void:
	var point := aim_ray.get_aim_point()
	var collider := aim_ray.get_collider()
	var blocker := corrector.get_muzzle_blocker()
	if blocker:
		point = blocker.position
		collider = blocker.collider

	gun.shoot(corrector.get_muzzle_transform().origin, point, collider != null)
	var target := collider as Target
	if target:
		target.hit()
		target_hit.emit()


func _on_reload_timeout() -> void:
	gun.ammo = gun.magazine_size
