"""Arrays as JSON lists, and back with their values checked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def require(holds: Any, fault: str) -> None:
    if not np.all(holds):
        raise ValueError(fault)


def to_list(array: NDArray[Any]) -> Any:
    """JSON has no infinity, so that is written as text. Whole floats are written as integers, which is shorter."""
    if array.dtype.kind != "f":
        return array.tolist()
    cells = array.astype(object)
    whole = (array == np.trunc(array)) & (np.abs(array) < 2**53)
    cells[whole] = array[whole].astype(np.int64).astype(object)
    cells[array == np.inf], cells[array == -np.inf] = "inf", "-inf"
    return cells.tolist()


def to_array(values: Any, dtype: Any, shape: tuple[int, ...], what: str, *, may_be_infinite: bool = False) -> Any:
    """Numbers that are not negative, unless they may even be infinite."""
    array = np.array(values, np.float64)
    require(array.shape == shape or array.size == 0 == np.prod(shape), f"{what} has the wrong length")
    require(~np.isnan(array) if may_be_infinite else (array >= 0) & np.isfinite(array), f"{what} is out of range")
    if np.dtype(dtype).kind == "i":
        require((array == np.trunc(array)) & (array < 2**31), f"{what} is not a count")
    return array.astype(dtype).reshape(shape)
