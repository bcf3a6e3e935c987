"""Corpora of English paired with MRL: JSON lines, CSV, a folder of them, or a set on the hub."""

import csv
import gzip
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from games.equipment import Equipment
from games.errors import InputError
from games.files import MAX_FILE_BYTES, json_lines, nearest, quoted, read_text
from nlu_nlg.mrl import MRLError, parse
from nlu_nlg.slots import parse_slots

if TYPE_CHECKING:
    from datasets import Dataset

_TEXT_COLUMNS = ("say", "text", "english", "ref", "human_reference", "utterance", "target")
_MRL_COLUMNS = ("mrl", "mr", "meaning_representation")
_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".csv.gz", ".tsv.gz")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class Row:
    """One utterance and its meaning.

    Attributes:
        question: The turn before it.
        author: Who wrote it; empty if the corpus does not say.
        where: Its file and line, for messages.
        fields: The other columns, such as `equipment`, `speaker` and `board`.
    """

    text: str
    mrl: str
    question: str = ""
    author: str = ""
    where: str = field(default="", compare=False)
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def equipment(self) -> Equipment | None:
        named = self.fields.get("equipment")
        return Equipment.from_dict(named, self.where) if named else None


def shipped(*parts: str) -> Path:
    """A file or folder of the package's data."""
    return Path(str(files("tutee_data").joinpath(*parts)))


def _table(path: Path) -> Iterator[tuple[int, Any]]:
    if path.suffix.lower() == ".gz":
        try:
            with gzip.open(path, "rt", encoding="utf-8-sig") as file:
                text = file.read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, UnicodeDecodeError) as error:
            raise InputError(f"Cannot read {path} as gzipped UTF-8 text: {error}.") from None
        if len(text) > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    else:
        text = read_text(path)
    delimiter = "\t" if ".tsv" in path.name.lower() else ","
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        records = (record for record in reader if any(map(str.strip, record)))
        header = next(records, [])
        for record in records:
            if len(record) != len(header):
                raise csv.Error(f"{len(record)} fields under a header of {len(header)}")
            yield reader.line_num, dict(zip(header, record, strict=True))
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not valid CSV ({error}).") from None


def _from_files(path: Path) -> Iterator[tuple[str, Any]]:
    inside = (one for one in sorted(path.rglob("*")) if one.name.lower().endswith(_SUFFIXES))
    for one in inside if path.is_dir() else [path]:
        name = one.name.lower()
        if one.exists() and not name.endswith(_SUFFIXES):
            raise InputError(f"{one} is not a corpus: its name must end in .jsonl or .csv.")
        records = _table(one) if name.endswith(_SUFFIXES[2:]) else json_lines(one)
        yield from ((f"{one}, line {number}", record) for number, record in records)


def _from_hub(name: str, split: str) -> Iterator[tuple[str, Any]]:
    import datasets

    try:
        records = datasets.load_dataset(name, split=split)
    except Exception as error:  # The hub's and the readers' errors share no narrower base.
        raise InputError(
            f"{name} is not a file here, and the hub did not give it ({type(error).__name__})."
        ) from None
    yield from ((f"{name}, row {number}", row) for number, row in enumerate(records, start=1))


def _take(record: dict[str, Any], names: Sequence[str], where: str) -> str:
    name = next((name for name in names if record.get(name) is not None), None)
    if name is None:
        raise InputError(f"{where}: there is no {' or '.join(map(repr, names[:2]))} column.")
    value = record.pop(name)
    if isinstance(value, dict | list | bool) or not str(value).strip():
        raise InputError(f"{where}: {name!r} must be some text, not {quoted(value)}.")
    return str(value).strip()


def _columns(where: str, record: Any) -> dict[str, str]:
    if not isinstance(record, Mapping):
        raise InputError(f"{where}: expected keys and values, such as 'say' and 'mrl'.")
    rest = {str(key).strip().lower(): value for key, value in record.items()}
    return {
        "text": _take(rest, _TEXT_COLUMNS, where),
        "mrl": _take(rest, _MRL_COLUMNS, where),
        "question": str(rest.pop("question", None) or "").strip(),
        "author": str(rest.pop("author", None) or "").strip(),
        "where": where,
        "fields": json.dumps(rest, default=str),
    }


def check_source(source: str | Path) -> None:
    """Refuse at once what is neither a path that exists nor shaped like a hub name."""
    path = Path(source)
    is_name = _HUB_NAME.fullmatch(str(source)) and not path.name.lower().endswith(_SUFFIXES)
    if not (path.exists() or (is_name and not path.parent.exists())):
        beside = (one.name for one in path.parent.glob("*"))
        raise InputError(f"There is no corpus at {path}.{nearest(path.name, beside)}")


def load_dataset(source: str | Path, split: str = "train") -> "Dataset":
    """A corpus as a `datasets.Dataset` with the columns of `Row`; `fields` holds JSON.

    Args:
        source: A file, a folder of files, or a hub name such as `tuetschek/e2e_nlg`.
        split: Which part of a hub set.
    """
    check_source(source)
    records = _from_files(Path(source)) if Path(source).exists() else _from_hub(str(source), split)
    columns = [_columns(where, record) for where, record in records]
    if not columns:
        raise InputError(f"{source} holds no rows.")
    import datasets

    try:
        return datasets.Dataset.from_list(columns)
    except UnicodeEncodeError:
        raise InputError(f"{source} holds an escape that is not a Unicode character.") from None


def load_corpus(source: str | Path, split: str = "train") -> list[Row]:
    """The rows of `load_dataset`."""
    rows = load_dataset(source, split).to_list()
    return [Row(**row | {"fields": json.loads(row["fields"])}) for row in rows]


def is_our_mrl(rows: Sequence[Row]) -> bool:
    """Whether the rows are in Tutee's MRL rather than a `slot[value]` one.

    The first row decides, and a row that does not follow it is refused with its line.
    """
    try:
        ours = bool(parse(rows[0].mrl))
    except MRLError:
        ours = not re.search(r"\w\[", rows[0].mrl)
    for mrl, row in {row.mrl: row for row in rows}.items():
        try:
            parse(mrl) if ours else parse_slots(mrl)
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
    return ours


def split_by_author(
    rows: Sequence[Row], share: float = 0.1, seed: int = 0
) -> tuple[list[Row], list[Row]]:
    """Training rows, and about `share` of the rows for dev, with no author in both.

    With fewer than three authors, rows are held out by their wording instead.
    """
    by_author = len({row.author for row in rows}) >= 3
    groups: dict[str, list[int]] = defaultdict(list)
    for number, row in enumerate(rows):
        groups[row.author if by_author and row.author else f" {row.text.lower()}"].append(number)
    if len(groups) < 2:
        raise InputError("A corpus needs at least two different sentences, to hold one out.")
    members = list(groups.values())
    wanted, held = share * len(rows), set[int]()
    for index in np.random.default_rng(seed).permutation(len(members)):
        if len(held) < wanted and len(held) + len(members[index]) <= 2 * wanted:
            held.update(members[index])
    held = held or set(sorted(members, key=len)[0])
    return [row for n, row in enumerate(rows) if n not in held], [rows[n] for n in sorted(held)]


def fingerprint(rows: Iterable[Row]) -> str:
    """A short name for these rows, by which a checkpoint knows its data."""
    content = json.dumps([(row.question, row.text, row.mrl) for row in rows])
    return sha256(content.encode()).hexdigest()[:16]
