"""Writing a file so that it is never seen half written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Write to a file beside `path`, which takes its place only once it is whole."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or a device cannot be replaced
        with given.open("wb") as stream:
            yield stream
        return
    target = given.resolve()
    draft = target.with_name(f".secateur-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(given)) from None
    finally:
        draft.unlink(missing_ok=True)
