extends TestCase
## Tests that must fail. `cargo xtask test runner` runs each alone, to see that it is noticed.


func test_false_check():
	check(false, "as planned")


func test_nan_among_the_worst():
	check_at_most(Series.worst([0.0, NAN, 0.0]), 1.0, "the worst")


func test_nan_among_the_least():
	check_at_least(Series.least([1.0, NAN, 1.0]), 0.0, "the least")


func test_logged_error():
	check(true, "")
	push_error("as planned")


func test_unexpected_warning():
	check(true, "")
	push_warning("as planned")


func test_missing_warning():
	check_one_warning(["never logged"])


func test_script_error():
	check(true, "")
	await frame()
	add(Node.new()).no_such_method()


func test_panic_in_the_log():
	check(true, "")
	printerr("thread 'main' panicked at a line that only the log shows")


func test_no_check():
	await frame()


func test_leaked_object():
	check(Object.new() != null, "")


func test_endless_wait():
	await renamed


func test_endless_loop():
	while true:
		OS.delay_msec(100)
