"""The decorators that compile every kernel.

Compiled code allocates nothing: Python hands it its buffers. That lets Numba drop reference counting, which
would otherwise cost more than the work itself at a small node.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_UNREADABLE = OSError, EOFError, UnpicklingError
_SHARED_SOURCES = ("jit.py", "arrays.py", "tree/*.py", "growing/**/*.py")


@cache
def _fingerprint(folder: Path) -> str:
    """A hash of the sources that a kernel in this folder may call: its neighbours, and the shared engine."""
    shared = (path for pattern in _SHARED_SOURCES for path in Path(__file__).parent.glob(pattern))
    sources = sorted({*shared, *folder.glob("*.py")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


class _Cache(FunctionCache):
    """Numba's cache, made unable to break a fit."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            found = super().load_overload(signature, context)  # type: ignore[no-untyped-call]
        except _UNREADABLE:
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None
        # Two processes that compile for different types at once can each take the same file name.
        return found if found and found.signature.args == signature else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(*_UNREADABLE):  # such as a full disk
            super().save_overload(signature, compiled)  # type: ignore[no-untyped-call]


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # Numba checks only the kernel's own file for changes, so it would run stale code after a callee changed.
    # It names cache files after the function, so a name that depends on every source cannot go stale.
    function.__qualname__ += f"_{_fingerprint(Path(function.__code__.co_filename).parent)}"
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # there is no folder to write to
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(F, compiled)


def step[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call a function. Called from Python, it stays plain Python, unless it uses `packs`."""
    return register_jitable(**_OPTIONS)(function)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A `step` that runs so often that the call itself would be felt."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def summing[F: Callable[..., Any]](function: F) -> F:
    """A `step` whose sums may be regrouped, so that the processor can add several terms at once."""
    return register_jitable(fastmath={"reassoc", "nsz"}, **_OPTIONS)(function)


def viewing[F: Callable[..., Any]](function: F) -> F:
    """A `step` that returns a view. Without reference counts, Numba allows that only if it is pasted in its callers."""
    return cast(F, numba.njit(inline="always")(function))


at = cast(Callable[[int], int], np.uintp)
"""Marks an index as not negative, which spares the check that Numba would otherwise make on each access."""
signed = cast(Callable[[Any], int], np.intp)
"""Widens a stored number to the type of Python's integers in a kernel, so that its callees compile only once."""
