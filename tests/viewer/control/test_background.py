import multiprocessing
import threading

import numba
import pytest

from neatarena.viewer.control.compiler import BackgroundCompiler
from neatarena.viewer.control.jobs import Jobs


def test_only_the_newest_waiting_job_runs():
    jobs, gate, results = Jobs(), threading.Event(), []
    jobs.submit("show", gate.wait, results.append)
    jobs.start()
    for number in range(5):
        jobs.submit("show", lambda number=number: number, results.append)
    gate.set()
    while jobs.busy():
        jobs.wait(1)
    assert results == [True, 4]


def test_work_that_finds_no_machine_code_waits_for_another_process_to_compile():
    compiler, attempts = BackgroundCompiler(), []

    def work():
        attempts.append([process.exitcode for process in compiler._processes])
        return numba.njit(lambda: 7)()

    assert compiler.run(work) == 7
    assert attempts == [[None, None], [0, None], [0, 0]]


def test_closing_during_compilation_ends_it():
    compiler = BackgroundCompiler()

    def close_once_it_has_begun():
        while not compiler.compiling:
            threading.Event().wait(0.01)
        compiler.close()

    threading.Thread(target=close_once_it_has_begun).start()
    with pytest.raises(InterruptedError):
        compiler.run(numba.njit(lambda: 7))
    assert multiprocessing.active_children() == []
