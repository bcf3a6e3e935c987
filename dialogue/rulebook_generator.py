"""Invented rulebooks for training and development, so that the test files are used for neither.

House rules vary the directions, length and properties of a line, and may add a shape or an
exception. Wild rules have random shapes, missing orientations and irregular exceptions.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, TypeVar

from dialogue.rl.seeds import generator
from games.equipment import Equipment, load_equipment
from games.errors import InputError
from games.grid import Grid
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import places
from nlu_nlg.mrl.descriptions import Place

if TYPE_CHECKING:
    from numpy.random import Generator

Style = Literal["house", "wild"]
Family = list[int]
Item = TypeVar("Item")

# The mix of the test files, as their description gives it.
EQUIPMENT_CYCLE = ("quarto", "connect-four", "quarto", "gobblet")
_NAMED_SHAPES = ("block", "block", "block", "corners", "corners", "diamond", "plus")
_NAMED_SHAPES_THAT_TURN = ("ell", "tee", "zigzag")
_ATTEMPTS = 200


def generate_rulebooks(
    style: Style, count: int, seed: int, equipment: Equipment | None = None
) -> list[Rulebook]:
    """The first `count` rulebooks of a seed's stream, on one equipment or on the usual mix."""
    return [
        generate_rulebook(
            equipment or load_equipment(EQUIPMENT_CYCLE[number % len(EQUIPMENT_CYCLE)]),
            style,
            generator(seed, "rulebook", style, number),
            f"{style}-{seed}-{number}",
        )
        for number in range(count)
    ]


def generate_rulebook(
    equipment: Equipment, style: Style, rng: "Generator", name: str = "invented"
) -> Rulebook:
    """One rulebook, with at least one win."""
    if style not in _STYLES:
        raise InputError(f"A style is {' or '.join(_STYLES)}, not {style!r}.")
    for _ in range(_ATTEMPTS):
        usual = _properties(equipment, rng)
        wins: set[Win] = set()
        for families in _STYLES[style](equipment.grid, rng):
            of_shape = _properties(equipment, rng) if rng.random() < 0.05 else usual
            for family in families:
                names = _properties(equipment, rng) if rng.random() < 0.008 else of_shape
                wins.update(Win(cells, shared) for cells in family for shared in names)
        if style == "wild" and len(usual) > 1 and rng.random() < 0.12:
            wins = {win for win in sorted(wins) if rng.random() > 0.1}
        if wins and all(win.cells.bit_count() > 1 for win in wins):
            return Rulebook(name, equipment, frozenset(wins))
    raise InputError(f"The board of {equipment.name} is too small for invented rules.")


def _pick(items: Sequence[Item], rng: "Generator") -> Item:
    return items[int(rng.integers(len(items)))]


def _properties(equipment: Equipment, rng: "Generator") -> list[str]:
    names = list(equipment.properties)
    count = len(names) if rng.random() < 0.12 else int(rng.integers(1, len(names) + 1))
    return [names[index] for index in sorted(rng.permutation(len(names))[:count])]


def _house(grid: Grid, rng: "Generator") -> list[list[Family]]:
    shapes = [_lines(grid, rng)]
    if rng.random() < 0.38:
        shapes.append(_named_shape(grid, rng))
    if rng.random() < 0.4:
        _except(shapes, _regular_exception(grid, rng), rng)
    return shapes


def _wild(grid: Grid, rng: "Generator") -> list[list[Family]]:
    shapes = [_lines(grid, rng)] if rng.random() < 0.5 else []
    for _ in range(_pick((1, 1, 1, 2) if shapes else (1, 1, 2, 2, 2, 3), rng)):
        shapes.append(_turned(grid, _random_shape(grid, rng), rng, all_on=0.45))
    if rng.random() < 0.65:
        rate = _pick((0.05, 0.1, 0.15, 0.2, 0.3, 0.4), rng)
        _except(shapes, lambda family: [m for m in family if rng.random() > rate], rng)
    if rng.random() < 0.2:
        _except(shapes, _regular_exception(grid, rng), rng)
    return shapes


def _lines(grid: Grid, rng: "Generator") -> list[Family]:
    longest = max(grid.columns, grid.rows)
    length = min(_pick((3, 4, 4, 5) if longest > 4 else (3, 4, 4), rng), longest)
    kept = rng.random(4) < (1.0 if rng.random() < 0.15 else 0.7)
    if rng.random() < 0.3:
        kept[3] = kept[2]
    directions = (kind for kind, on in zip(places.STEPS, kept, strict=True) if on)
    return [list(places.lines(grid, kind, length)) for kind in directions]


def _named_shape(grid: Grid, rng: "Generator") -> list[Family]:
    found = places.placements(grid, Place(_pick(_NAMED_SHAPES + _NAMED_SHAPES_THAT_TURN, rng)), ())
    return _turned(grid, found[0], rng, all_on=0.85) if found else []


def _random_shape(grid: Grid, rng: "Generator") -> int:
    size = min(_pick((3, 3, 4, 4, 4, 5), rng), grid.size)
    if rng.random() < 0.5:
        side = _pick((3, 3, 4), rng)
        box = [(x, y) for x in range(min(side, grid.columns)) for y in range(min(side, grid.rows))]
        return grid.from_points(box[index] for index in rng.permutation(len(box))[:size]) or 0
    steps = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    if rng.random() < 0.4:
        steps += [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    cells = 1 << int(rng.integers(grid.size))
    while cells.bit_count() < size:
        (x, y), (dx, dy) = _pick(grid.points(cells), rng), _pick(steps, rng)
        cells |= grid.from_points([(x + dx, y + dy)]) or 0
    return cells


def _turned(grid: Grid, cells: int, rng: "Generator", all_on: float) -> list[Family]:
    share = 1.0 if rng.random() < all_on else _pick((0.4, 0.6, 0.75), rng)
    return [
        list(grid.placements(turned))
        for index, turned in enumerate(grid.orientations(cells))
        if index == 0 or rng.random() < share
    ]


def _regular_exception(grid: Grid, rng: "Generator") -> Callable[[Family], Family]:
    lane, count = _pick(((grid.row, grid.rows), (grid.column, grid.columns)), rng)
    index = _pick((0, count - 1), rng) if rng.random() < 0.5 else int(rng.integers(count))
    cut = int(rng.integers(1, max(count, 2)))
    side = places.union(map(lane, _pick((range(cut), range(cut, count)), rng)))
    cell = 1 << int(rng.integers(grid.size))
    named = places.region(grid, Place(_pick(("border", "interior", "corners", "centre"), rng)))
    region, touching = _pick(
        [(lane(index), False)] * 4
        + [(lane(index), True)] * 2
        + [(cell, True), (cell, True), (side, True), (side, False), (named, False), (named, True)]
        + [(0, False)] * 2,
        rng,
    )

    def apply(family: Family) -> Family:
        if not region:
            dropped = _pick(family, rng) if len(family) > 1 else 0
            return [cells for cells in family if cells != dropped]
        return [cells for cells in family if (not cells & region if touching else cells & ~region)]

    return apply


def _except(
    shapes: list[list[Family]], apply: Callable[[Family], Family], rng: "Generator"
) -> None:
    """Apply an exception to one family, to one shape or to the whole rulebook."""
    everywhere = [(families, index) for families in shapes for index in range(len(families))]
    if not everywhere:
        return
    one = _pick(everywhere, rng)
    of_shape = [place for place in everywhere if place[0] is one[0]]
    for families, index in _pick(([one], [one], of_shape, everywhere), rng):
        families[index] = apply(families[index])


_STYLES = {"house": _house, "wild": _wild}
