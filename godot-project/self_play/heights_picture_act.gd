extends WalkerAct
## Plots the heights of both walkers' bones over three strides on level ground.

@export var patrol: Walker

@onready var _page: SubViewport = $Page
@onready var _driven_plot: HeightPlot = $Page/Driven
@onready var _patrol_plot: HeightPlot = $Page/Patrol


func play() -> void:
	await board(true, true)
	await track(patrol, 1.5)
	# The patrol's filter needs some seconds to forget the start of the walk.
	await wait(6.0)
	Input.action_press(&"move_forward")
	await wait(1.2)
	var driven := HeightLog.new(walker)
	await driven.record(3.0 * Gait.PERIOD)
	Input.action_release(&"move_forward")
	var baked := HeightLog.new(patrol)
	await baked.record(3.0 * Gait.PERIOD)
	_driven_plot.heights = driven
	_patrol_plot.heights = baked
	save_picture(await photograph(_page), "walker_heights.png")
