class_name Weapons
extends Node
## Fires, reloads and swaps a character's guns.

signal drawn(gun: Gun)
signal fired
signal target_hit
signal reload_started

@export var controls: Controls
@export var aim_ray: AimRay
@export var corrector: AimCorrector
@export var guns: Array[Gun] = []

var gun: Gun

@onready var _cooldown: Timer = $Cooldown
@onready var _reload: Timer = $Reload


func _ready() -> void:
	draw(guns[0])


func _process(_delta: float) -> void:
	if controls.firing and _cooldown.is_stopped() and not is_reloading():
		if gun.ammo > 0:
			fire()
		else:
			reload()


func draw(next: Gun) -> void:
	gun = next
	for each in guns:
		each.visible = each == gun
	corrector.muzzle_node = corrector.get_path_to(gun.muzzle)
	corrector.projectile_speed = gun.projectile_speed
	drawn.emit(gun)


func swap() -> void:
	if not is_reloading():
		draw(guns[(guns.find(gun) + 1) % guns.size()])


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
	# The clip points the gun away on purpose, so the correction must let go.
	corrector.enabled = false
	_reload.start()
	reload_started.emit()


func is_reloading() -> bool:
	return not _reload.is_stopped()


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
	corrector.enabled = true
