"""Gets the bytes that a path stands for."""

import io
import os
import sys
from pathlib import Path
from typing import BinaryIO

from .limits import check_limit
from .notes import quote

EXAMPLES = Path(__file__).parent / "examples"
EXAMPLE_PREFIX = "example:"


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    if path == "-":
        return _read_stream(sys.stdin.buffer)
    if isinstance(path, str) and path.startswith(EXAMPLE_PREFIX):
        path = _example_path(path.removeprefix(EXAMPLE_PREFIX))
    with Path(path).expanduser().open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        check_limit(size, "bytes")
        return file.read() if size else _read_stream(file)


def _read_stream(stream: BinaryIO) -> bytes:
    """A pipe has no size to check beforehand."""
    data = io.BytesIO()
    while block := stream.read(1 << 20):
        data.write(block)
        check_limit(data.tell(), "bytes")
    return data.getvalue()


def _example_path(name: str) -> Path:
    paths = {path.stem: path for path in sorted(EXAMPLES.glob("*.csv"))}
    if name.lower() not in paths:
        raise ValueError(f"There is no example {quote(name)}. The examples are {', '.join(paths)}.")
    return paths[name.lower()]
