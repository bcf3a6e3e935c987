"""A table of results: on the screen, as JSON lines, or as CSV that a spreadsheet will not run."""

import csv
import io
import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, TypeVar

from rich import box
from rich.table import Table
from rich.text import Text

from dialogue.rl.files import write_atomically
from dialogue.terminal import Terminal, harmless

Thing = TypeVar("Thing")
Key = TypeVar("Key", bound=Hashable)


class Share(float):
    """A number from 0 to 1, which the screen shows as a percentage."""


def share(values: Iterable[float]) -> Share | None:
    """The mean, if there is anything to average."""
    some = list(values)
    return Share(fmean(some)) if some else None


def spread(values: Sequence[float], kind: type[float] = float) -> dict[str, float | None]:
    """The columns of the paper's Table 5."""
    return {
        "mean": kind(fmean(values)),
        "min": kind(min(values)),
        "max": kind(max(values)),
        "sd": kind(stdev(values)) if len(values) > 1 else None,
    }


def grouped(things: Iterable[Thing], key: Callable[[Thing], Key]) -> dict[Key, list[Thing]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def inert(value: object) -> object:
    """A cell that no spreadsheet takes for a formula."""
    if not isinstance(value, str):
        return round(value, 4) if isinstance(value, float) else value
    text = harmless(value)
    opening = unicodedata.normalize("NFKC", text).lstrip()
    return f"'{text}" if opening.startswith(("=", "+", "-", "@")) or text[:1] == "\t" else text


def _shown(value: object) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case Share():
            return f"{value:.1%}"
        case float():
            return f"{value:.2f}"
        case int():
            return f"{value:,}"
    return harmless(str(value))


@dataclass(frozen=True)
class Results:
    """Rows with the same columns. `name` is for files and programs, and `title` for people."""

    name: str
    title: str
    rows: Sequence[Mapping[str, Any]]
    note: str = ""

    def show(self, terminal: Terminal, as_json: bool = False) -> None:
        if as_json:
            for row in self.rows:
                print(json.dumps({"table": self.name, **row}))
            return
        terminal.say(self.title, "bold")
        if self.rows:
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
            for column, value in self.rows[0].items():
                heading = column.capitalize().replace("Sd", "SD").replace("_", "\n")
                is_text = isinstance(value, str)
                table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
            for row in self.rows:
                table.add_row(*(Text(_shown(value)) for value in row.values()))
            terminal.show(table)
        if note := self.note or ("" if self.rows else "None yet."):
            terminal.say(note)
        terminal.say("")

    def write_csv(self, folder: Path) -> None:
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        text = io.StringIO()
        text.write("\ufeff")
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([list(row) for row in self.rows[:1]])
        writer.writerows([inert(value) for value in row.values()] for row in self.rows)
        write_atomically(folder / f"{self.name}.csv", text.getvalue())
