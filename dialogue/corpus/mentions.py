"""Reads cells and pieces back out of English, for the audit. It shares no code with the NLG."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from games.grid import Grid, cells_of

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINAL = rf"{ORDINALS.replace(' ', '|')}|\d+(?:st|nd|rd|th)"
_CELL = r"[a-z]\d+"
_PLACE = re.compile(
    rf"\b(?:(?P<first>{_CELL}) to (?P<last>{_CELL})"
    rf"|(?P<cells>{_CELL}(?:(?:, | and ){_CELL})*)"
    r"|column (?P<column>[a-z])|row (?P<row>\d+)|(?P<edge>top|bottom) row|four corners)\b"
)
_SPOT = re.compile(
    r"piece (?:in the (?P<height>top|bottom)-(?P<side>left|right) corner"
    r"|(?:at|(?P<second>second) from) the (?P<end>left|right|top|bottom))"
)
_EXAMPLE = re.compile(rf"\b({_ORDINAL}) (?:win|example|reply)\b|\bexample (\d+)\b")
_ROLES = {
    "piece": re.compile(r"piece on $"),
    "target": re.compile(r"onto (the )?(diagonal )?$"),
}


class Mention(NamedTuple):
    """Some cells, named as a `piece`, as the `target` of a move, or as a `place`."""

    role: str
    cells: int


def _between(grid: Grid, first: str, last: str) -> int:
    (x0, y0), (x1, y1) = grid.position(grid.cell(first)), grid.position(grid.cell(last))
    return sum(
        1 << grid.index(x, y)
        for x in range(min(x0, x1), max(x0, x1) + 1)
        for y in range(min(y0, y1), max(y0, y1) + 1)
        if (x - x0) * (y1 - y0) == (y - y0) * (x1 - x0)
    )


def _corner(grid: Grid, height: str, side: str) -> int:
    return 1 << grid.index(
        (grid.columns - 1) * (side == "right"), (grid.rows - 1) * (height == "top")
    )


def _cells(match: re.Match[str], grid: Grid) -> int:
    if match["first"]:
        return _between(grid, match["first"], match["last"])
    if match["cells"]:
        return grid.mask(re.findall(_CELL, match["cells"]))
    if match["column"]:
        return grid.column(ord(match["column"]) - ord("a"))
    if match["row"] or match["edge"]:
        return grid.row(int(match["row"] or (grid.rows if match["edge"] == "top" else 1)) - 1)
    return sum(_corner(grid, h, s) for h in ("top", "bottom") for s in ("left", "right"))


def _spot(match: re.Match[str], grid: Grid, shown: int) -> int:
    """Every piece that the words fit, which should be one."""
    if match["height"]:
        return _corner(grid, match["height"], match["side"])
    axis = int(match["end"] in ("top", "bottom"))
    along = {cell: grid.position(cell)[axis] for cell in cells_of(shown)}
    ranked = sorted(along.values(), reverse=match["end"] in ("top", "right"))
    wanted = ranked[1:2] if match["second"] else ranked[:1]
    return sum(1 << cell for cell, place in along.items() if place in wanted)


def mentions(text: str, grid: Grid, shown: int) -> Iterator[Mention]:
    """The cells that a lower-case sentence names, where `shown` is the win under discussion."""
    for match in _PLACE.finditer(text):
        before = text[: match.start()]
        role = next((role for role, cue in _ROLES.items() if cue.search(before)), "place")
        yield Mention(role, _cells(match, grid))
    for match in _SPOT.finditer(text):
        yield Mention("piece", _spot(match, grid, shown))


def back_references(text: str) -> set[int]:
    """The numbers of the wins or replies that it refers back to."""
    words = ORDINALS.split()
    return {
        words.index(word) + 1 if word in words else int(digits or word[:-2])
        for word, digits in _EXAMPLE.findall(text)
    }
