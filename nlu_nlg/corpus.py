"""Corpora of English paired with MRL, and their splits."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.equipment import Equipment
from games.errors import InputError
from games.files import quoted
from nlu_nlg.corpus_sources import Record, read_records, split_named
from nlu_nlg.corpus_sources import check_source as check_source
from nlu_nlg.mrl import MRLError, parse
from nlu_nlg.slots import parse_slots

if TYPE_CHECKING:
    from datasets import Dataset

_TEXT_COLUMNS = ("say", "text", "english", "ref", "human_reference", "utterance", "target")
_MRL_COLUMNS = ("mrl", "mr", "meaning_representation")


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


def _take(columns: dict[str, Any], names: Sequence[str], record: Record) -> str:
    name = next((name for name in names if columns.get(name) is not None), None)
    if name is None:
        wanted, found = " or ".join(map(repr, names[:2])), quoted(", ".join(record.columns), 80)
        raise InputError(f"{record.where}: there is no {wanted} column, only {found}.")
    value = columns.pop(name)
    if isinstance(value, dict | list | bool) or not str(value).strip():
        raise InputError(f"{record.where}: {name!r} must be some text, not {quoted(value)}.")
    return str(value).strip()


def _row(record: Record) -> Row:
    rest = dict(record.columns)
    text, mrl = _take(rest, _TEXT_COLUMNS, record), _take(rest, _MRL_COLUMNS, record)
    question, author = (str(rest.pop(name, None) or "").strip() for name in ("question", "author"))
    return Row(text, mrl, question, author, record.where, rest)


def _warn_of_names(records: Iterable[Record]) -> None:
    """Among files of no split, a name such as `pilot-test.jsonl` may not be meant as one."""
    held = (one for one in records if one.split in ("dev", "test") and not one.columns.get("split"))
    for origin, split in {one.origin: one.split for one in held}.items():
        logging.getLogger(__name__).warning(
            "%s is not trained on, since its name marks it as %s rows.", quoted(origin, 200), split
        )


def read_rows(source: str | Path, split: str | None = None) -> list[Row]:
    """A corpus's rows. Text files are read without importing `datasets`, which takes a second.

    Args:
        source: A file, a folder of files, or `owner/name[:config][@revision]` on the hub.
        split: `train`, `dev` or `test`; None for every row. Rows of no split are for training.
            A source that holds one split alone serves for any, but test rows never for training.
    """
    records = list(read_records(source))
    if not records:
        raise InputError(f"{source} holds no rows.")
    wanted, present = split and split_named(split), {record.split for record in records}
    if wanted == "train" and present == {"test"}:
        raise InputError(f"{source} holds only test rows, which are not for training.")
    if wanted == "train" and None in present:
        _warn_of_names(records)
    if wanted and len(present) > 1:
        records = [record for record in records if (record.split or "train") == wanted]
        if not records:
            raise InputError(f"{source} has no {wanted} rows.")
    return list(map(_row, records))


def own_dev_rows(source: str | Path) -> list[Row]:
    """The rows that a corpus holds out for dev beside its others, if any."""
    records = list(read_records(source))
    held = [record for record in records if record.split == "dev"]
    return list(map(_row, held)) if len(held) < len(records) else []


def load_dataset(source: str | Path, split: str | None = "train") -> "Dataset":
    """`read_rows` as a `datasets.Dataset` with the columns of `Row`; `fields` holds JSON."""
    columns = [
        {"text": row.text, "mrl": row.mrl, "question": row.question, "author": row.author}
        | {"where": row.where, "fields": json.dumps(row.fields, default=str)}
        for row in read_rows(source, split)
    ]
    import datasets

    try:
        return datasets.Dataset.from_list(columns)
    except UnicodeEncodeError:
        raise InputError(f"{source} holds an escape that is not a Unicode character.") from None


def load_corpus(source: str | Path, split: str | None = None) -> list[Row]:
    """The rows of `load_dataset`, to train or measure a model on."""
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
    import numpy as np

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
