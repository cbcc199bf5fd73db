"""Threads for kernels, which release the GIL.

A pool lives only as long as one job, so forking is safe. Kernel calls are kept short and failures are
looked for between them, so Ctrl-C is too.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import numba

_CELLS_WORTH_THREADS = 50_000


def thread_count(n_jobs: int | None, n_cells: int) -> int:
    """How many threads to use on a table. As in scikit-learn, -1 is every core, -2 all but one, and None is 1."""
    if n_jobs is None or n_cells < _CELLS_WORTH_THREADS:
        return 1
    cores: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return n_jobs if n_jobs > 0 else max(1, cores + 1 + n_jobs)


@dataclass(frozen=True)
class Workers:
    """A number of threads, which stop, with those nested in them, at the first failure of any."""

    count: int = 1
    failures: list[BaseException] = field(default_factory=list)

    def limited_to(self, count: int) -> Workers:
        return Workers(max(1, min(count, self.count)), self.failures)

    def run[Task, Result](self, function: Callable[[Task], Result], tasks: list[Task]) -> Iterator[Result]:
        """Empty `tasks` from its end, yielding results as they come. The caller may add tasks meanwhile."""
        if self.count == 1:
            while tasks:
                yield function(self._next(tasks))
            return
        running: set[Future[Result]] = set()
        pool = ThreadPoolExecutor(self.count)
        try:
            while tasks or running:
                while tasks and len(running) <= self.count:  # one waits, so that no thread does
                    running.add(pool.submit(function, self._next(tasks)))
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for future in finished:
                    yield future.result()
        except GeneratorExit:  # the caller failed, and its own error is the one to pass on
            raise
        except BaseException as failure:
            self.failures.append(failure)
            raise
        finally:
            pool.shutdown(wait=not self.failures, cancel_futures=True)

    def map[Task, Result](self, function: Callable[[Task], Result], tasks: list[Task]) -> list[Result]:
        """The results in the order of `tasks`, which are also started in that order."""
        results = dict(self.run(lambda i: (i, function(tasks[i])), list(reversed(range(len(tasks))))))
        return [results[i] for i in range(len(tasks))]

    def _next[Task](self, tasks: list[Task]) -> Task:
        if self.failures:
            raise self.failures[0]
        return tasks.pop()
