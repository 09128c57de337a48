extends AttackState
## Throws a disc the way that the fighter faces.

@export var disc_scene: PackedScene
@export var release_point: Node3D

var _thrown := false


func enter() -> void:
	super()
	_thrown = false


func physics_update(delta: float) -> void:
	super(delta)
	if is_blow_due() and not _thrown:
		_thrown = true
		var disc: Disc = disc_scene.instantiate()
		disc.transform = release_point.global_transform
		disc.landed.connect(count_hit)
		add_child(disc)
