"""English for claims about wins. It says all that they say, and nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from string import ascii_lowercase

from games.equipment import Equipment
from games.errors import InputError
from games.grid import Grid
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.descriptions import ANY, LINE_KINDS, MIDDLE, Description, Place

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_LINES = {"rising": "rising diagonal", "falling": "falling diagonal", "line": "straight line"}
_PLACES = {
    "this": "this pattern",
    "corners": "the four corners",
    "centre": "the centre",
    "border": "the edge of the board",
    "interior": "the inner cells",
    "diamond": "any diamond",
    "plus": "any plus shape",
    "ell": "any L shape",
    "tee": "any T shape",
    "zigzag": "any zigzag",
}


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def property_word(name: str) -> str:
    return "colour" if name == "color" else name


def _lane(kind: str, index: int | str) -> str:
    if index == MIDDLE:
        return f"the middle {kind}"
    assert isinstance(index, int)
    if kind == "row" and abs(index) == 1:
        return "the bottom row" if index == 1 else "the top row"
    if index < 0:
        side = "top" if kind == "row" else "right"
        return "the last column" if index == -1 else f"{kind} {-index} from the {side}"
    lettered = kind == "column" and index <= len(ascii_lowercase)
    return f"{kind} {ascii_lowercase[index - 1] if lettered else index}"


def name_cells(grid: Grid, mask: int) -> str:
    """What a person would call exactly these cells."""
    names, kind = grid.names(mask), places.line_kind(grid, mask)
    column, row = grid.points(mask)[0] if mask else (0, 0)
    if kind == "row" and mask == grid.row(row):
        return _lane(kind, -1 if row == grid.rows - 1 else row + 1)
    if kind == "column" and mask == grid.column(column):
        return _lane(kind, column + 1)
    if kind and len(names) > 2:
        return f"{'the diagonal ' * (kind in ('rising', 'falling'))}{names[0]} to {names[-1]}"
    if len(names) == 4 and mask == places.region(grid, Place("corners")):
        return _PLACES["corners"]
    return listed(names)


def _place(place: Place, grid: Grid | None) -> str:
    kind, arguments = place.kind, place.arguments
    if kind == "cells":
        try:
            if grid:
                return name_cells(grid, places.region(grid, place))
        except InputError:
            pass  # A teacher's slip is repeated as it was typed.
        return listed(map(str, arguments))
    if kind == "span":
        return f"{arguments[0]} to {arguments[1]}"
    if kind in ("row", "column"):
        return _lane(kind, arguments[0])
    if kind == "block":
        return "any {}x{} block".format(*arguments or (2, 2))
    if kind in ("half", "corner"):
        return f"the {' '.join(map(str, arguments))} {kind}"
    return _PLACES[kind]


def _regions(regions: Sequence[Place], grid: Grid | None, conjunction: str) -> str:
    kinds = {place.kind for place in regions}
    if len(regions) > 2 and grid and kinds in ({"row"}, {"column"}):
        mask = places.union(places.region(grid, place) for place in regions)
        (left, bottom), (right, top) = grid.points(mask)[0], grid.points(mask)[-1]
        if mask.bit_count() == (right - left + 1) * (top - bottom + 1):
            if kinds == {"row"}:
                return f"rows {bottom + 1} to {top + 1}"
            return f"columns {ascii_lowercase[left]} to {ascii_lowercase[right]}"
    # Any one cell of a region is enough to touch it.
    words = (
        listed(map(str, p.arguments), conjunction) if p.kind == "cells" else _place(p, grid)
        for p in regions
    )
    text = listed(words, conjunction)
    return text.replace(_PLACES["corners"], "a corner") if conjunction == "or" else text


def _patterns(about: Description, grid: Grid | None) -> str:
    length = listed(map(number, about.lengths), "or")
    lines = [p.kind for p in about.patterns if p.kind in LINE_KINDS and not p.arguments]
    if about.lengths and not about.patterns:
        lines = ["line"]
    words = []
    if lines:
        kinds = listed((_LINES.get(kind, kind) for kind in lines), "or")
        # Alone, "row" is also everyday English for any straight line.
        kinds = "horizontal row" if kinds == "row" else kinds
        words.append(f"any {kinds}{f' of {length}' * bool(length)}")
    for place in about.patterns:
        if place.kind not in LINE_KINDS:
            shape = about.anywhere and place.kind in ("cells", "span")
            words.append(
                f"the shape {'-'.join(map(str, place.arguments))}" if shape else _place(place, grid)
            )
        elif place.arguments:
            across = place.kind == "row"
            whole = grid and about.lengths == (grid.columns if across else grid.rows,)
            count = f"{length} {'along' if across else 'up'} " if length and not whole else ""
            words.append(count + _place(place, grid))
    if about.pieces:
        words.append(
            listed(f"a {' '.join([*p.values, 'piece'])} on {p.cell}" for p in about.pieces)
        )
    inner_commas = len(words) > 1 and any("," in word for word in words)
    return "; or ".join(words) if inner_commas else listed(words, "or")


def _where(about: Description, grid: Grid | None) -> str:
    words = [_patterns(about, grid) or "anything"]
    if about.anywhere and not (about.within or about.touching):
        words.append("anywhere")
    if about.within:
        words.append(f"lying wholly in {_regions(about.within, grid, 'and')}")
    if about.touching:
        words.append(f"touching {_regions(about.touching, grid, 'or')}")
    return " ".join(words) + ", turned or flipped any way" * about.turned


def _sharing(about: Description, equipment: Equipment | None) -> str:
    order = list(equipment.properties) if equipment else []
    if ANY in about.same:
        names = order
    else:
        names = [name for name in order if name in about.same]
        names += [name for name in about.same if name not in order]
    ways = [f"all {value}" for value in about.only]
    if equipment and equipment.owned and names == ["color"]:
        ways.insert(0, "all in your colour")
    elif names:
        ways.insert(0, f"all of one {listed(map(property_word, names), 'or')}")
    elif about.same:
        ways.insert(0, "all sharing any one property")
    if about.alike:
        ways.append(f"all {listed(about.alike)}")
    return ", or ".join(ways) + " (no other value)" * bool(about.only and not about.same)


def phrase(about: Description, equipment: Equipment | None) -> str:
    """A noun phrase, such as "the bottom row, all tall"."""
    sharing = _sharing(about, equipment)
    where = _where(about, equipment.grid if equipment else None)
    if where == "anything":
        return f"pieces that are {sharing}" if sharing else "that"
    return f"{where}, {sharing}" if sharing else where


def _exception(about: Description, rule: Description, equipment: Equipment | None) -> str:
    """Leave out what the rule has just said."""
    if about.same == rule.same or (rule.only and not about.only and about.same):
        about = replace(about, same=())
    restated = ("patterns", "lengths", "anywhere", "turned")
    if all(getattr(about, name) == getattr(rule, name) for name in restated):
        about = replace(about, patterns=(), lengths=(), anywhere=False, turned=False)
    return phrase(about, equipment).replace("anything", "one", 1)


def parts(claims: Sequence[Claim]) -> list[list[Claim]]:
    """The claims in runs that make one sentence each: a rule, then its exceptions."""
    runs: list[list[Claim]] = []
    for claim in dict.fromkeys(claims):
        about = claim.about
        narrow = about.within or about.touching or not all(map(places.is_general, about.patterns))
        rule = runs[-1][0] if runs else None
        if claim.verb == "NoWin" and narrow and rule and rule.verb == "Win":
            runs[-1].append(claim)
        else:
            runs.append([claim])
    return runs


def sentences(claims: Sequence[Claim], equipment: Equipment | None) -> list[str]:
    """One sentence for each of `parts(claims)`."""
    said, wins = [], 0
    for rule, *exceptions in parts(claims):
        text = phrase(rule.about, equipment)
        if exceptions:
            others = (_exception(one.about, rule.about, equipment) for one in exceptions)
            text += f", but not {', nor '.join(others)}"
        frames = {
            "Win": f"You {'also ' * bool(wins)}win with {text}.",
            "Show": f"This board wins: {text}.",
            "NoWin": f"You don't win with {text}.",
            "Lose": f"You lose by making {text}.",
            "Ask": f"Would you win with {text}?",
        }
        said.append(frames[rule.verb])
        wins += rule.verb == "Win"
    return said


def describe(claims: Sequence[Claim], equipment: Equipment | None) -> str:
    return " ".join(sentences(claims, equipment)) or "I know no way to win yet."
