"""The command line. Results go to standard output; progress, notices and errors go to standard error."""

import gc
import io
import os
import sys
from collections.abc import Sequence

from cyclopts import CycloptsError, UnusedCliTokensError

from .commands import app
from .options import OPTION_NAMES, flag

_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        app(list(arguments), exit_on_error=False, print_error=False, result_action="return_value")
        sys.stdout.flush()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED
    except (CycloptsError, ValueError, OSError, MemoryError) as error:
        print(f"Error: {' '.join(_explained(error).splitlines())}", file=sys.stderr)
        return _MISTAKE
    return 0


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer rows or columns, or limit the tree with --cp or --max-depth."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, UnusedCliTokensError):
        return (
            f"No option takes {' '.join(error.unused_tokens or ())!r}. Put its option, such as --target, before it. "
            "Separate the names in a list with commas, and put quotes round a name with spaces."
        )
    name, space, rest = str(error).partition(" ")  # the library names a parameter first, in Python's spelling
    return flag(name) + space + rest if name in OPTION_NAMES else str(error)


def main() -> None:
    gc.set_threshold(1_000_000)  # importing and compiling make many objects and little garbage
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    if status in (_INTERRUPTED, _PIPE_CLOSED):
        sys.stderr.flush()
        os._exit(status)  # without waiting for threads, or flushing to a pipe that is gone
    gc.freeze()  # spares a last collection of all that Numba built
    sys.exit(status)
