"""Share out the making of a class's files among the computer's cores."""

import gc
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain
from multiprocessing import get_context

# With fewer tasks than this, starting other processes costs more than it saves.
WORTH_SHARING = {"fork": 20, "spawn": 120}


@contextmanager
def each_result[Task, Result](
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int
) -> Iterator[Iterator[Result]]:
    """The result of each task, in order."""
    # A forked process need import nothing again, but only a lone thread on Linux can safely fork.
    start = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    if jobs == 1 or len(tasks) < WORTH_SHARING[start]:
        yield map(work, tasks)
        return
    first = work(tasks[0])  # which imports all that the others need
    gc.freeze()  # or each collection would walk, and so copy, the libraries' objects
    pool = ProcessPoolExecutor(jobs, mp_context=get_context(start))
    try:
        yield chain([first], pool.map(work, tasks[1:], chunksize=4))
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()
