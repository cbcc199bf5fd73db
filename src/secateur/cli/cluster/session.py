"""Starting or joining a cluster, and leaving nothing behind."""

import gc
import logging
import pkgutil
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from multiprocessing import resource_tracker
from tempfile import TemporaryDirectory

import dask
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm.core import CommClosedError

from ...version import __version__
from ..terminal import notice, working
from .options import Cluster

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_CONNECT = 4


@contextmanager
def connected(options: Cluster) -> Iterator[Client]:
    """A cluster that was started here is shut down, however the work ends. One that was joined is left running."""
    stack = ExitStack()
    try:
        stack.enter_context(_quiet())
        _end_tidily_if_terminated(stack)
        yield _start(options.workers, stack) if options.workers else _join(str(options.scheduler), stack)
    except KilledWorker:
        raise ValueError(
            "Workers kept dying at the same task, most likely for lack of memory. Give each worker more of it: "
            "use fewer on a computer, or fewer columns."
        ) from None
    except CancelledError, CommClosedError:
        raise ValueError("The connection to the cluster was lost. See whether its scheduler still runs.") from None
    finally:
        with _uninterrupted():
            stack.close()
            gc.collect()  # frees the workers' queues, which Python would report as leaked after Ctrl-C


def _start(n_workers: int, stack: ExitStack) -> Client:
    with working("Starting the workers"), _uninterrupted():
        spill = stack.enter_context(TemporaryDirectory(prefix="secateur-", ignore_cleanup_errors=True))
        stack.enter_context(dask.config.set({"temporary-directory": spill}))
        cluster = LocalCluster(
            n_workers=n_workers,
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            silence_logs=logging.CRITICAL + 1,
            env={"POLARS_MAX_THREADS": "1"},
        )
        client: Client = stack.enter_context(Client(stack.enter_context(cluster)))
    if find_spec("bokeh"):
        notice(f"The dashboard is at {client.dashboard_link}")
    return client


def _join(address: str, stack: ExitStack) -> Client:
    try:
        client: Client = stack.enter_context(Client(address, timeout=_SECONDS_TO_CONNECT))
    except OSError, ValueError, RuntimeError:
        raise ValueError(
            f"No Dask scheduler answers at {address}. Check --scheduler, or start a cluster here with --workers."
        ) from None
    if not client.nthreads():
        notice(f"The scheduler at {address} has no workers yet. Waiting for one.")
        client.wait_for_workers(1)
    version = "secateur.version:__version__"
    for worker, found in client.run(pkgutil.resolve_name, version, on_error="return").items():
        if found != __version__:
            raise ValueError(f"The worker at {worker} lacks secateur {__version__}. Install it on the whole cluster.")
    return client


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs each failure, with a traceback, before it raises the error that the user is shown."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="dask|distributed")
            yield
    finally:
        logging.disable(before)


def _end_tidily_if_terminated(stack: ExitStack) -> None:
    """A job's time limit would otherwise leave the spilled rows on the disk."""
    if threading.current_thread() is threading.main_thread():
        handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        stack.callback(signal.signal, signal.SIGTERM, handler)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put Ctrl-C off until the end. A terminal sends it to the workers too, but those started here never hear it."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would unblock the signal
    heard = []
    handler = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if heard:
        signal.raise_signal(signal.SIGINT)
