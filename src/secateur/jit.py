"""The decorators that compile every kernel.

Compiled code allocates nothing: Python hands it its buffers. That lets Numba drop reference counting, which
would otherwise cost more than the work itself at a small node.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SHARED_SOURCES = ("jit.py", "arrays.py", "tree/*.py", "growing/**/*.py")


@cache
def _fingerprint(folder: Path) -> str:
    """A hash of the sources that a kernel in this folder may call: its neighbours, and the shared engine."""
    shared = (path for pattern in _SHARED_SOURCES for path in Path(__file__).parent.glob(pattern))
    sources = sorted({*shared, *folder.glob("*.py")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # Numba checks only the kernel's own file for changes, so it would run stale code after a callee changed.
    # It names cache files after the function, so a name that depends on every source cannot go stale.
    function.__qualname__ += f"_{_fingerprint(Path(function.__code__.co_filename).parent)}"
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # there is no folder to write to
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def step(function: F) -> F:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return register_jitable(**_OPTIONS)(function)


def inlined(function: F) -> F:
    """A `step` that runs so often that the call itself would be felt."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def summing(function: F) -> F:
    """A `step` whose sums may be regrouped, so that the processor can add several terms at once."""
    return register_jitable(fastmath={"reassoc", "nsz"}, **_OPTIONS)(function)


def viewing(function: F) -> F:
    """A `step` that returns a view. Without reference counts, Numba allows that only if it is pasted in its callers."""
    return cast(F, numba.njit(inline="always")(function))


at = cast(Callable[[int], int], np.uintp)
"""Marks an index as not negative, which spares the check that Numba would otherwise make on each access."""
signed = cast(Callable[[Any], int], np.intp)
"""Widens a stored number to the type of Python's integers in a kernel, so that its callees compile only once."""
