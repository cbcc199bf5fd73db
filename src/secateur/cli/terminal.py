"""Notices and progress, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


def notice(sentence: str) -> None:
    print(sentence, file=sys.stderr)


class _CompilationNotice(event.Listener):
    def __init__(self) -> None:
        self.given = False

    def on_start(self, event: Any) -> None:
        if not self.given:
            self.given = True
            notice("Compiling fast code for this computer, which can take 20 s. It is kept for later runs.")

    def on_end(self, event: Any) -> None:
        pass


_COMPILATION_NOTICE = _CompilationNotice()  # one, so that a command of several stages says it once


@contextmanager
def working(description: str) -> Iterator[Callable[[float], None]]:
    """Show a bar, if this is a terminal, and explain any compilation. Yields the function that advances the bar."""
    console = Console(stderr=True)
    columns = TextColumn(description), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, event.install_listener("numba:compile", _COMPILATION_NOTICE):
        task = bar.add_task(description, total=1)

        def advance(share: float) -> None:
            if bar.tasks[0].completed > 1 - 1e-9:  # a second round has begun
                bar.reset(task)
            bar.advance(task, share)

        yield advance
