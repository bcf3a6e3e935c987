"""A sheet: one person's or several people's entries, as JSON lines that training reads as is."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from dialogue.library import file_stem, locked
from dialogue.rl.files import write_atomically
from games.errors import InputError
from games.files import check_version, json_lines, nearest, quoted, validated
from nlu_nlg.corpus import Row
from nlu_nlg.mrl import parse

VERSION = 1
MAX_NAME = 64
SCALES = ("correctness", "naturalness")

Kind = Literal["translation", "rating", "label"]
_CHANGEABLE = {"time", "say", "mrl", *SCALES}


def now() -> datetime:
    return datetime.now(UTC)


def digest(*parts: object) -> str:
    """A short name for some content, the same on every machine."""
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def checked_name(name: str) -> str:
    """A person's id, without the spaces around it."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(f"An id is 1 to {MAX_NAME} printable characters, not {quoted(name)}.")
    return name


def safe_stem(name: str) -> str:
    """A file name for an id. Two ids share one only if they differ just in letter case."""
    folded = name.casefold()
    stem = file_stem("id-" + folded.encode("ascii", "ignore").decode())
    return stem if stem == f"id-{folded}" else f"{stem}-{digest(folded)[:8]}"


class Entry(BaseModel):
    """A corpus row, with who entered it. Its other columns are kept as they are.

    Attributes:
        id: Names what was translated, rated or labelled.
        by: The translator, rater or labeller.
        author: Who wrote the English.
        earlier: What the entry said before each change.
    """

    model_config = ConfigDict(extra="allow")

    kind: Kind
    version: int = VERSION
    id: str
    by: str
    time: AwareDatetime
    author: str = ""
    question: str = ""
    say: str = Field(min_length=1)
    mrl: str
    correctness: int | None = Field(default=None, ge=1, le=5)
    naturalness: int | None = Field(default=None, ge=1, le=5)
    earlier: list[dict[str, Any]] = []

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parse(self.mrl)
        if self.kind == "rating" and None in (self.correctness, self.naturalness):
            raise ValueError("a rating needs both correctness and naturalness")
        return self

    def versions(self) -> list[dict[str, Any]]:
        return [*self.earlier, self.model_dump(mode="json", include=_CHANGEABLE, exclude_none=True)]

    def line(self) -> str:
        unused = set() if self.earlier else {"earlier"}
        return json.dumps(self.model_dump(mode="json", exclude_none=True, exclude=unused)) + "\n"


def as_row(columns: Mapping[str, Any], where: str = "") -> Row:
    texts = (columns.get(name, "") for name in ("say", "mrl", "question", "author"))
    say, mrl, question, author = texts
    return Row(say, mrl, question, author, where, columns)


def _files_in(path: Path) -> list[Path]:
    if not path.exists():
        beside = (one.name for one in path.parent.glob("*"))
        raise InputError(f"There is no file or folder {path}.{nearest(path.name, beside)}")
    return sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]


def read_entries(path: Path) -> Iterator[Entry]:
    """The entries in a sheet, or in a folder of them."""
    for file in _files_in(path):
        for number, data in json_lines(file):
            where = f"{file}, line {number}"
            columns = {key.lower(): v for key, v in data.items()} if isinstance(data, dict) else {}
            if "by" not in columns:
                raise InputError(f"{where}: not a translation, a rating or a label.")
            check_version(columns.get("version"), VERSION, where)
            yield validated(Entry, columns, where)


class Sheet:
    """Holds each person's latest entry for each item. An entry remembers what it replaced."""

    def __init__(self, path: Path, kind: Kind, entries: Iterable[Entry] = ()) -> None:
        self.path, self.kind = path, kind
        self.entries: dict[tuple[str, str], Entry] = {}
        self._lines: dict[tuple[str, str], str] = {}
        for entry in entries:
            self.add(entry)

    def get(self, item: str, by: str) -> Entry | None:
        return self.entries.get((item, by.casefold()))

    def add(self, entry: Entry) -> None:
        if entry.kind != self.kind:
            raise InputError(f"{self.path} must hold only {self.kind}s, not {entry.kind}s.")
        if old := self.get(entry.id, entry.by):
            old, entry = sorted((old, entry), key=lambda one: one.time)
            versions = {digest(one): one for one in [*old.versions(), *entry.versions()]}
            del versions[digest(entry.versions()[-1])]
            entry = entry.model_copy(update={"earlier": list(versions.values())})
        key = entry.id, entry.by.casefold()
        self.entries[key], self._lines[key] = entry, entry.line()

    def record(self, columns: Mapping[str, Any], by: str) -> None:
        """Add what somebody has just entered, and save."""
        old = self.get(columns["id"], by)
        # It is the latest entry even if this machine's clock is behind another's.
        time = max(now(), old.time) if old else now()
        self.add(Entry.model_validate({**columns, "kind": self.kind, "by": by, "time": time}))
        self.save()

    def save(self) -> None:
        write_atomically(self.path, "".join(self._lines.values()))


@contextmanager
def open_sheet(path: Path, kind: Kind) -> Iterator[Sheet]:
    """The sheet in a file, new or not, which nobody else may change meanwhile."""
    if path.suffix != ".jsonl" and not path.is_dir():
        raise InputError(f"{path} must end in .jsonl, for training to find it.")
    with locked(path):
        yield Sheet(path, kind, read_entries(path) if path.exists() else ())


def read_sheet(path: Path, kind: Kind) -> list[Entry]:
    """Each person's latest entries in a file or a folder."""
    return list(Sheet(path, kind, read_entries(path)).entries.values())


def merge(
    sources: Sequence[Path], out: Path, keep: Callable[[Entry], bool] = lambda entry: True
) -> Sheet:
    """Add the entries of several sheets to the one in `out`, which loses none of its own."""
    entries = [entry for source in sources for entry in read_entries(source)]
    if not entries:
        raise InputError(f"There are no entries to merge in {', '.join(map(str, sources))}.")
    with open_sheet(out, entries[0].kind) as sheet:
        joined = Sheet(out, entries[0].kind, entries)
        for entry in filter(keep, joined.entries.values()):
            sheet.add(entry)
        sheet.save()
    return sheet
