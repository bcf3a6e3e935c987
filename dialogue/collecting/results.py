"""A table of results: on the screen, as JSON lines, or as CSV that a spreadsheet will not run."""

import csv
import io
import json
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, TypeVar

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from dialogue.rl.files import write_atomically
from dialogue.terminal import Terminal, harmless

_GAP = 2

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


def _heading(column: str) -> str:
    return column.capitalize().replace("Sd", "SD").replace("_", "\n")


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
            for part, columns in enumerate(self._side_by_side(terminal.console.width)):
                if part:
                    terminal.say("")
                terminal.show(self._table(columns))
        if note := self.note or ("" if self.rows else "None yet."):
            terminal.say(note)
        terminal.say("")

    def _side_by_side(self, room: int) -> Iterator[list[str]]:
        """Groups of columns that fit. Each begins with those that say what a row is about."""
        first = self.rows[0]
        labels = list(takewhile(lambda column: isinstance(first[column], str), first))
        widths = {column: self._narrowest(column) + _GAP for column in first}
        group = list(labels)
        for column in list(first)[len(labels) :]:
            if group != labels and sum(widths[one] for one in (*group, column)) > room:
                yield group
                group = list(labels)
            group.append(column)
        yield group

    def _narrowest(self, column: str) -> int:
        """The width in which a column breaks no word or number."""
        cells = [_heading(column), *(_shown(row[column]) for row in self.rows)]
        return max(cell_len(word) for cell in cells for word in cell.split())

    def _table(self, columns: Sequence[str]) -> Table:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for column in columns:
            if isinstance(self.rows[0][column], str):
                table.add_column(_heading(column), overflow="fold")
            else:
                table.add_column(_heading(column), justify="right", no_wrap=True)
        for row in self.rows:
            table.add_row(*(Text(_shown(row[column])) for column in columns))
        return table

    def write_csv(self, folder: Path) -> None:
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        text = io.StringIO()
        text.write("\ufeff")
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([list(row) for row in self.rows[:1]])
        writer.writerows([inert(value) for value in row.values()] for row in self.rows)
        write_atomically(folder / f"{self.name}.csv", text.getvalue())
