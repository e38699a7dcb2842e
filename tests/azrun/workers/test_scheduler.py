import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from azrun.workers.scheduler import ExecutorError, Job, Scheduler, call, spread, spread_batches


def run(jobs, workers=2):
    failures = {}
    with ThreadPoolExecutor(workers) as executor:
        Scheduler(executor, workers, lambda job, e: failures.update({job.name: str(e)})).run(jobs)
    return failures


def keep(results, steps):
    results.append((yield from steps))


@pytest.mark.parametrize(("workers", "pieces"), [(1, 1), (3, 3), (50, 10)])
def test_a_lone_job_is_spread_over_all_workers_in_order(workers, pieces):
    results = []
    run([Job("lone", keep(results, spread(list, range(5, 15))))], workers)
    assert len(results[0]) == pieces
    assert [item for piece in results[0] for item in piece] == list(range(5, 15))


def test_jobs_run_side_by_side():
    meeting, results = threading.Barrier(3, timeout=60), []
    jobs = [Job(str(n), keep(results, call(meeting.wait))) for n in range(3)]
    assert run(jobs, workers=3) == {}
    assert sorted(results) == [0, 1, 2]


def test_few_jobs_are_open_at_once():
    open_now, most = set(), []

    def steps(name):
        open_now.add(name)
        for _ in range(5):
            most.append(len(open_now))
            yield from spread(list, range(8))
        open_now.remove(name)

    run([Job(str(n), steps(n)) for n in range(20)], workers=2)
    assert len(most) == 100
    assert 2 <= max(most) <= 3


def test_a_filler_waits_until_no_other_job_can_use_a_worker():
    started = []

    def steps(name):
        started.append(name)
        yield from call(int)

    run([Job("filler", steps("filler"), filler=True), *(Job(n, steps(n)) for n in "abc")], 1)
    assert started == ["a", "b", "c", "filler"]


def test_a_failure_stops_only_the_jobs_that_need_it():
    results = []
    broken = Job("broken", keep(results, call(int, "x")))
    jobs = [
        Job("needy", keep(results, call(int, "1")), needs=[broken]),
        Job("patient", keep(results, call(int, "2")), after=[broken]),
        broken,
        Job("other", keep(results, call(int, "3"))),
    ]
    failures = run(jobs)
    assert sorted(results) == [2, 3]
    assert failures.keys() == {"broken", "needy"}
    assert "needs broken" in failures["needy"]


def test_a_full_disk_stops_everything():
    def steps():
        yield from call(int)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        run([Job("writer", steps())])


def test_a_lost_executor_stops_everything():
    def lose():
        raise ExecutorError("lost")

    with pytest.raises(ExecutorError):
        run([Job("waiter", keep([], call(lose)))])


def test_each_task_is_cut_for_the_workers_that_there_are_then():
    workers, results = [2], []

    def steps():
        for count in (5, 0, 1):
            results.append(len((yield from spread(list, range(20)))))
            workers.append(count)
            yield from call(int)

    with ThreadPoolExecutor(1) as executor:
        Scheduler(executor, lambda: workers[-1], print).run([Job("lone", steps())])
    assert results == [2, 5, 1]


@pytest.mark.parametrize(("seconds", "pieces"), [(0.0001, 8), (0.002, 20), (60, 100)])
def test_quick_work_is_not_cut_finer_than_is_worth_sending(monkeypatch, seconds, pieces):
    monkeypatch.setattr(
        "azrun.workers.scheduler.Piece.__call__", lambda it: (None, seconds * len(it.items))
    )
    results = []

    def steps():
        for _ in range(2):
            results.append(len((yield from spread(list, range(1000)))))

    run([Job("lone", steps())], workers=100)
    assert results == [100, pieces]


@pytest.mark.parametrize(("workers", "done"), [(2, 10), (8, 10), (20, 30), (100, 95)])
def test_more_workers_take_more_batches_at_once(workers, done):
    results = []
    run([Job("lone", keep(results, spread_batches(list, range(5, 100), 10, 1)))], workers)
    ((items, pieces),) = results
    assert list(items) == [item for piece in pieces for item in piece] == list(range(5, 5 + done))
    assert len(pieces) == min(workers, done)
