"""The folder of saved lessons, and the lock that keeps two chats off one file."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from dialogue.knowledge import Knowledge, lesson_knowledge
from dialogue.transcript import read_lesson
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Rulebook


def lessons_folder() -> Path:
    return Path(os.environ.get("TUTEE_HOME") or user_data_path("tutee")) / "lessons"


def file_stem(name: str) -> str:
    """A name made safe to be a file's, in any folder."""
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100] or "lesson"


def lesson_path(name: str) -> Path:
    return lessons_folder() / f"{file_stem(name)}.json"


def holds_a_lesson(path: Path | None) -> bool:
    """An empty file is only a place for one."""
    return bool(path and path.exists() and path.stat().st_size)


def _lock_path(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f".{path.name}.lock")


def new_lesson_path(equipment: Equipment) -> Path:
    paths = (lesson_path(f"{equipment.name}-{number}") for number in count(1))
    return next(path for path in paths if not (path.exists() or _is_open(path)))


def _is_open(path: Path) -> bool:
    """Whether another chat holds the name, though it may have nothing to save yet."""
    if not _lock_path(path).exists():
        return False
    try:
        with locked(path):
            return False
    except InputError:
        return True


def saved_paths() -> list[Path]:
    """The latest comes first."""
    return sorted(lessons_folder().glob("*.json"), key=lambda p: p.stat().st_mtime, reverse=True)


def saved_lessons() -> Iterator[Knowledge]:
    """Those that open, the latest first."""
    for path in saved_paths():
        with suppress(InputError):
            yield lesson_knowledge(read_lesson(path), path)


def last_game(equipment: Equipment, besides: Path) -> Rulebook | None:
    """The rules of the latest other lesson on the same equipment."""
    for known in saved_lessons():
        is_other = known.lesson is not None and known.lesson.resolve() != besides.resolve()
        if is_other and known.tree.equipment == equipment and len(known.tree):
            return known.rulebook()
    return None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lesson file for one chat. The system frees it if the process is killed."""
    from filelock import FileLock, Timeout

    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file.")
    lock = FileLock(_lock_path(path), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{path} is open in another chat. Close that one first.") from None
    except OSError as error:
        raise InputError(f"Cannot save to {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
