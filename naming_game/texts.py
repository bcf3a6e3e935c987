"""Reading a user's file, with every failure told in one line."""

from pathlib import Path

from naming_game.errors import InputError

MOST_BYTES = 100 * 2**20


def read_bytes(path: Path) -> bytes:
    """Read a whole file of at most MOST_BYTES."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 2**20} MB")
    return data


def read_text(path: Path) -> str:
    """Read UTF-8, with or without a byte-order mark, and with any line endings."""
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
