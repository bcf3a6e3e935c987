"""Finds a corpus's records: in a file, in a folder of files, or in a data set on the hub."""

import csv
import gzip
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from games.errors import InputError
from games.files import MAX_FILE_BYTES, json_lines, nearest, parse_json, quoted, read_text

_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
_SUFFIXES = (".jsonl", ".json", ".parquet", *_TABLES)
_HUB_NAME = re.compile(
    r"(?P<path>\w[\w.-]*/\w[\w.-]*)(:(?P<name>[\w.-]+))?(@(?P<revision>[\w./-]+))?"
)
# Files that describe a data set, in a folder that came from the hub.
_CARDS = ("dataset_info.json", "dataset_infos.json")
_SPLITS = {"train": "train", "dev": "dev", "valid": "dev", "val": "dev", "test": "test"}
# `id-dev.jsonl` holds the labels of somebody called Dev.
_SPLIT = re.compile(rf"(?<![a-z])(?<!id-)({'|'.join(_SPLITS)})(ing|ation|elopment)?(set)?(?![a-z])")


class Record(NamedTuple):
    """A row as it was stored, with its keys in lower case.

    Attributes:
        where: Its file and line, for messages.
        split: `train`, `dev` or `test`; None if the corpus does not say.
    """

    where: str
    columns: dict[str, Any]
    split: str | None

    @property
    def origin(self) -> str:
        """Its file or data set."""
        return self.where.rpartition(", ")[0]


def split_named(name: object) -> str | None:
    """The split in a name such as `validation` or `testset_w_refs.csv`."""
    match = _SPLIT.search(str(name).lower())
    return _SPLITS[match[1]] if match else None


def _check_name(source: str | Path) -> None:
    """Refuse at once what is neither a path that exists nor shaped like a hub name."""
    path, named = Path(source), _HUB_NAME.fullmatch(str(source))
    is_name = named and not (path.name.lower().endswith(_SUFFIXES) or Path(path.parts[0]).exists())
    if not (path.exists() or is_name):
        beside = (one.name for one in path.parent.glob("*"))
        raise InputError(f"There is no corpus at {path}.{nearest(path.name, beside)}")


def check_source(source: str | Path) -> None:
    """Refuse a corpus whose files cannot be read, without asking the hub for anything."""
    _check_name(source)
    if Path(source).exists() and not sum(1 for _ in read_records(source)):
        raise InputError(f"{source} holds no rows.")


def read_records(source: str | Path) -> Iterator[Record]:
    """A row's split is in its `split` column, or else in the name of its part of the source."""
    _check_name(source)
    path = Path(source)
    if (path / "dataset_dict.json").exists() or (path / "state.json").exists():
        found = _from_datasets(source, _saved(path))
    elif path.exists():
        found = _from_files(path)
    else:
        found = _from_datasets(source, _downloaded(str(source)))
    for where, split, row in found:
        if not isinstance(row, Mapping):
            raise InputError(f"{where}: expected keys and values, such as 'say' and 'mrl'.")
        columns = {str(key).strip().lower(): value for key, value in row.items()}
        yield Record(where, columns, split_named(own) if (own := columns.get("split")) else split)


def _from_files(path: Path) -> Iterator[tuple[str, str | None, Any]]:
    if not path.is_dir():
        yield from ((f"{path}, {place}", None, row) for place, row in _rows_of(path))
        return
    for file in sorted(path.rglob("*")):
        inside = file.relative_to(path)
        is_hidden = any(part.startswith(".") for part in inside.parts)
        if file.name.lower().endswith(_SUFFIXES) and not (is_hidden or file.name in _CARDS):
            split = split_named(inside.name) or split_named(inside.parent)
            yield from ((f"{file}, {place}", split, row) for place, row in _rows_of(file))


def _rows_of(file: Path) -> Iterator[tuple[str, Any]]:
    name = file.name.lower()
    if not name.endswith(_SUFFIXES):
        raise InputError(f"{file} is not a corpus: its name must end in .jsonl, .csv or .parquet.")
    if name.endswith(".parquet"):
        unit, rows = "row", _parquet(file)
    elif name.endswith(_TABLES):
        unit, rows = "line", _table(file)
    elif name.endswith(".json") and (text := read_text(file)).lstrip().startswith("["):
        unit, rows = "row", enumerate(parse_json(text, file), start=1)
    else:
        unit, rows = "line", json_lines(file)
    return ((f"{unit} {number}", row) for number, row in rows)


def _parquet(path: Path) -> Iterator[tuple[int, Any]]:
    from pyarrow import ArrowException, parquet

    try:
        return enumerate(parquet.read_table(path).to_pylist(), start=1)
    except ArrowException:
        raise InputError(f"{path} is not a Parquet file, or is cut short.") from None


def _gunzipped(path: Path) -> str:
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as gzipped UTF-8 text: {error}.") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return text


def _table(path: Path) -> Iterator[tuple[int, Any]]:
    text = _gunzipped(path) if path.suffix.lower() == ".gz" else read_text(path)
    # A spreadsheet writes semicolons wherever the decimal mark is a comma.
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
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


def _from_datasets(source: str | Path, splits: Any) -> Iterator[tuple[str, str | None, Any]]:
    for name, rows in splits.items():
        # `datasets` calls everything `train` in a set that was never split.
        split = split_named(name) if len(splits) > 1 or name != "train" else None
        for number, row in enumerate(rows.to_list(), start=1):
            yield f"{source}, {name} row {number}", split, row


def _saved(folder: Path) -> Any:
    """What `save_to_disk` wrote, by split."""
    import datasets

    try:
        saved = datasets.load_from_disk(str(folder))
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder} is not a whole saved data set: {quoted(error, 200)}") from None
    return saved if isinstance(saved, dict) else {"train": saved}


def _downloaded(spec: str) -> Any:
    """The splits of `owner/name[:config][@revision]`."""
    import datasets

    named = _HUB_NAME.fullmatch(spec)
    assert named
    try:
        return datasets.load_dataset(**named.groupdict())
    except Exception as error:  # The hub's and the readers' errors share no narrower base.
        cause = " ".join(str(error).split()) or type(error).__name__
    if "scripts are no longer supported" in cause:
        cause = f"it is a loading script. Try {spec}@refs/convert/parquet."
    elif "check your connection" in cause:
        cause = "it cannot be reached."
    elif "Config name is missing" in cause:
        configs = cause.partition("configs: ")[2].partition("]")[0].lstrip("[")
        cause = f"it has several configurations. Add one as in {spec}:NAME, from {configs}."
    hint = nearest(spec, (one.as_posix() for one in Path().glob("*/*")))
    raise InputError(f"There is no file {spec}, and the hub did not give it: {cause[:300]}{hint}")
