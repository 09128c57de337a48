class_name LockOn
extends Timer
## Has the launcher lead the drone that the crosshair last touched, until this timer runs out.
## Without it, the barrel would swing up to its longest throw at every slip onto the sky.

@export var weapons: Weapons
@export var aim_ray: AimRay
@export var corrector: AimCorrector

var drone: Drone


func _process(_delta: float) -> void:
	if weapons.gun is Launcher and aim_ray.get_collider() is Drone:
		_lock(aim_ray.get_collider() as Drone)
		start()
	elif is_stopped() or weapons.gun is not Launcher:
		_lock(null)


func get_aim_point() -> Vector3:
	return drone.global_position if drone else aim_ray.get_aim_point()


func _lock(next: Drone) -> void:
	if next != drone:
		drone = next
		corrector.aim_node = drone.get_path() if drone else aim_ray.get_path()
