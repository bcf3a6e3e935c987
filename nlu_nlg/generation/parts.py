"""Finds the train, dev and test rows of a corpus, and leaves out the teacher's."""

import re
from pathlib import Path

from games.errors import InputError
from nlu_nlg.corpus import Row, load_corpus

_PARTS = {"train": "train", "dev": "dev", "valid": "dev", "test": "test"}
_PART = re.compile(rf"(?<![a-z])({'|'.join(_PARTS)})")


def _part_of(row: Row, in_folder: bool) -> str | None:
    """Its `split` column says, or else the name of its file in a folder."""
    file_name = Path(row.where.rpartition(", ")[0]).name if in_folder else ""
    match = _PART.search(str(row.fields.get("split") or file_name).lower())
    return _PARTS[match[1]] if match else None


def read_parts(source: str, hub_split: str = "train") -> dict[str | None, list[Row]]:
    """The rows under `train`, `dev` and `test`, or under None where the corpus does not say."""
    rows = load_corpus(source, hub_split)
    spoken = [row for row in rows if str(row.fields.get("speaker")).lower() != "teacher"]
    if not spoken:
        raise InputError(f"{source} holds only the teacher's turns, and the NLG says the agent's.")
    parts: dict[str | None, list[Row]] = {}
    in_folder = Path(source).is_dir()
    for row in spoken:
        parts.setdefault(_part_of(row, in_folder), []).append(row)
    return parts


def training_rows(source: str) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and those that the corpus holds out for dev. Never its test rows."""
    parts = read_parts(source)
    if not (rows := parts.get("train", []) + parts.get(None, [])):
        raise InputError(f"{source} holds only dev or test rows, which are not for training.")
    return rows, parts.get("dev", [])


def held_out_rows(source: str, part: str) -> list[Row]:
    """The `dev` or `test` rows, or all of them if the corpus is not split."""
    parts = read_parts(source, "validation" if part == "dev" else part)
    if part not in parts and len(parts) > 1:
        raise InputError(f"{source} has no {part} rows.")
    return parts.get(part) or next(iter(parts.values()))
