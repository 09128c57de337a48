extends TestCase
## A fighter that is reparented, taken out of the tree or reset, with a lock and a lunge under way.

var _fighter
var _lock
var _foe


func test_a_lock_and_a_lunge_go_on_through_a_reparent():
	await _engage()
	_fighter.reparent(add(Node3D.new()))
	await seconds(1.0)
	check_equal(_lock.get_target(), _foe, "the target")
	check_equal(_lock.get_meta("changes"), [_foe], "the changes")
	check_equal(_fighter.endings, [true], "what lunge_finished told")
	check_near(_fighter.position.z, -2.5, 0.01, "the way gone")


func test_a_lock_goes_on_when_its_target_is_reparented_along_with_it():
	await _engage()
	var deck = add(Node3D.new())
	_fighter.reparent(deck)
	_foe.reparent(deck)
	await frames(2)
	# The target comes back into the tree after the lock does.
	deck.reparent(add(Node3D.new()))
	await seconds(1.0)
	check_equal(_lock.get_target(), _foe, "the target")
	check_equal(_lock.get_meta("changes"), [_foe], "the changes")
	check_equal(_fighter.endings, [true], "what lunge_finished told")


func test_a_fighter_that_stays_out_of_the_tree_is_told_that_both_ended():
	await _engage()
	remove_child(_fighter)
	await frames(2)
	_check_ended()
	add(_fighter)
	await frames(5)
	_check_ended()


func test_a_reset_tells_that_both_ended():
	await _engage()
	_lock.reset()
	_fighter.assist.reset()
	_check_ended()


func _engage():
	_fighter = Fighter.new(self, {"reach": 1.2, "max_lunge": 4.0, "hit_time": 0.5})
	_lock = Foe.lock_on(_fighter)
	_foe = Foe.plain(self, Vector3(0, 0, -4))
	await _fighter.next_tick()
	_lock.lock_to(_foe)
	_fighter.attack()
	await seconds(0.1)
	check(_fighter.assist.is_lunging(), "it does not lunge")


func _check_ended():
	check_equal(_lock.get_meta("changes"), [_foe, null], "the changes")
	check_equal(_fighter.endings, [false], "what lunge_finished told")
	check(not _lock.is_locked() and not _fighter.assist.is_lunging(), "one goes on")
