extends BenchSuite
## What a corrector costs in crowds of three sizes, beyond how the bare skeletons slow down.

## The rounds for each size.
const SIZES: Dictionary[int, int] = {100: 201, 1000: 41, 10000: 7}

var _crowd: Array[BenchFigure] = []


func run() -> void:
	var camera := Camera3D.new()
	camera.position = Vector3(50, 0, 300)
	add_child(camera)
	for count: int in SIZES:
		while _crowd.size() < count:
			var figure := BenchHumanoid.new()
			figure.position = Vector3(_crowd.size() % 100, 0, _crowd.size() / 100.0)
			figure.target.position = Vector3(0, 1.5, 8)
			add_child(figure)
			_crowd.append(figure)
		rounds = SIZES[count]
		print("\nScale: %d skeletons" % count)
		await compare(_crowd, {_name_for(count): _add_corrector}, _miss)

	for count: int in [1000, 10000]:
		var growth := cost_of(_name_for(count)) / cost_of(_name_for(100))
		var beyond := share_of(_name_for(count)) / share_of(_name_for(100))
		print("%d / 100: %.2f×, and %.2f× beyond the bare skeletons" % [count, growth, beyond])


func _name_for(count: int) -> String:
	return "AimCorrector, one of %d" % count


func _add_corrector(figure: BenchHumanoid) -> void:
	figure.add_corrector(figure.target)


func _miss(figure: BenchFigure) -> float:
	return figure.miss(figure.target.global_position)
