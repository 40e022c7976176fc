import gc
import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

from neatarena.neat.files import read_arrays
from neatarena.neat.user_code import digest_of


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the collector no longer runs inside the parser")
def test_arrays_can_be_read_while_another_thread_parses_a_users_function():
    """Python's parser lets another thread run only inside the garbage collector, so the test switches there."""

    def fitness(genome):
        return [[[genome, 1], 2], 3]

    np.savez(file := io.BytesIO(), numbers=np.arange(3))
    own_thread, reads, thresholds = threading.current_thread(), [], gc.get_threshold()

    def read_meanwhile(phase, details):
        is_parsing = sys._getframe(1).f_code.co_name == "parse"
        if is_parsing and threading.current_thread() is own_thread and len(reads) < 12:
            reads.append(other_thread.submit(read_arrays, file))
            wait(reads, timeout=0.01)

    with ThreadPoolExecutor(1) as other_thread:
        gc.callbacks.append(read_meanwhile)
        gc.set_threshold(1)
        try:
            digest = digest_of(fitness)
        finally:
            gc.set_threshold(*thresholds)
            gc.callbacks.remove(read_meanwhile)
    assert reads and all(each.result()["numbers"].tolist() == [0, 1, 2] for each in reads)
    assert digest == digest_of(fitness)
