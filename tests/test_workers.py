import pytest

from secateur.workers import Workers


def test_a_failure_in_the_callers_loop_does_not_become_a_generator_exit_in_its_siblings():
    workers = Workers(4)
    results = workers.limited_to(2).run(abs, [1, 2, 3])
    next(results)
    results.close()  # as happens when the loop's body raises
    assert workers.map(abs, [-1, -2]) == [1, 2]


def test_the_first_failure_stops_nested_workers_too():
    workers = Workers(2)
    with pytest.raises(ZeroDivisionError):
        workers.map(lambda number: 1 / number, [1, 0, 2])
    with pytest.raises(ZeroDivisionError):
        workers.limited_to(1).map(abs, [1])
