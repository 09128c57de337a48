class_name Extremes
## The largest and the smallest of some measurements, or NaN if one of them is. `maxf`, `minf`,
## `Array.max` and `Array.min` can drop a NaN, and a check would then pass.


static func largest(values: Array[float]) -> float:
	return values.reduce(func(a: float, b: float) -> float: return a if a >= b or is_nan(a) else b)


static func smallest(values: Array[float]) -> float:
	return values.reduce(func(a: float, b: float) -> float: return a if a <= b or is_nan(a) else b)
