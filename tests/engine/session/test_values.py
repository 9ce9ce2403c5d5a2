"""Values are worked out once, and dropped when, and only when, their inputs change."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.problems import Refusal
from engine.progress import Cancelled
from engine.project.project import Project
from engine.session.values import ProjectPart, Value, Values

PARTS = [ProjectPart(lambda project, at=at: project.log[at]) for at in range(3)]
START = Project(log=(0, 0, 0))


@given(st.data())
def test_any_graph_gives_fresh_results_with_the_least_work(data):
    nodes, reaches, worked = list(PARTS), [{0}, {1}, {2}], []

    def add(number, named):
        def work(get):
            worked.append(number)
            return number, [get(each) for each in inputs]

        inputs = tuple(nodes[at] for at in named)
        nodes.append(Value(number, inputs, work))
        reaches.append(set().union(*(reaches[at] for at in named)))

    for number in range(3, 9):
        add(number, data.draw(st.lists(st.integers(0, number - 1), max_size=3)))
    values, known = Values(START), set()
    for _step in range(12):
        log = data.draw(st.tuples(*[st.integers(0, 1)] * 3))
        changed = {at for at in range(3) if log[at] != values.project.log[at]}
        known = {each for each in known if not reaches[each] & changed}
        values.change(replace(START, log=log))
        assert {at for at in range(3, 9) if values.known(nodes[at])} == known
        asked = nodes[data.draw(st.integers(3, 8))]
        worked.clear()
        result = values.get(asked)
        assert len(worked) == len(set(worked) - known)
        known |= set(worked)
        assert result == Values(values.project).get(asked)


def test_a_value_cannot_use_an_input_that_it_did_not_name():
    with pytest.raises(KeyError):
        Values(START).get(Value("sly", (PARTS[0],), lambda get: get(PARTS[1])))


def test_work_under_way_keeps_its_inputs_and_its_late_result_is_not_taken():
    values, value = Values(START), Value("first", (PARTS[0],), lambda get: get(PARTS[0]) + 10)
    computation = values.computation(value)
    values.change(replace(START, log=(1, 0, 0)))
    assert computation.result() == 10 and not values.has_inputs_of(computation)
    assert values.known(value) is None and values.get(value) == 11


def test_a_kept_result_outdates_what_was_derived_and_goes_with_its_inputs():
    base = Value("base", (PARTS[0],), lambda _get: 1)
    double = Value("double", (base,), lambda get: 2 * get(base))
    values = Values(START)
    assert values.get(double) == 2
    values.keep(base, 5)
    assert values.get(double) == 10
    values.change(replace(START, log=(1, 0, 0)))
    assert values.get(double) == 2


def test_a_refusal_is_remembered_and_reaches_what_depends_on_it():
    tries = []

    def refuse(_get):
        tries.append(None)
        raise Refusal.of("no")

    base, values = Value("base", (), refuse), Values(START)
    for value in (base, Value("derived", (base,), lambda get: get(base))):
        with pytest.raises(Refusal):
            values.get(value)
        assert values.computation(value).refused[0].kind == "no"
    assert len(tries) == 1


@pytest.mark.parametrize("cancelled", ["nobody", "worker", "waiter"])
def test_two_threads_share_the_work_and_either_can_be_cancelled(cancelled):
    begun, waiting, starts = threading.Event(), threading.Event(), []

    def work(get):
        starts.append(None)
        begun.set()
        assert waiting.wait(30)
        get.progress(1)
        return "done"

    def ask(who):
        def progress(_share):
            waiting.set()
            if who == cancelled:
                raise Cancelled

        try:
            return computation.result(progress)
        except Cancelled:
            return None

    computation = Values(START).computation(Value("slow", (), work))
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(ask, "worker")
        assert begun.wait(30)
        results = {"waiter": ask("waiter"), "worker": worker.result()}
    assert results == {who: None if who == cancelled else "done" for who in results}
    assert len(starts) == 1 + (cancelled == "worker")
