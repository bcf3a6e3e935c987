"""Writing a file so that a kill at any moment leaves the old contents or the new, whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def open_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft that replaces `path` once the block ends without an error.

    Missing folders are made. A symbolic link is followed, and an old file's permissions are kept.
    """
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Replace `path` with `data` in one step. Text is written as UTF-8."""
    with open_atomically(path) as stream:
        stream.write(data.encode() if isinstance(data, str) else data)
