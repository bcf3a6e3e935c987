"""How a person would name a piece, a column or a turn. Each function gives the clearest first."""

from collections.abc import Sequence
from string import ascii_lowercase

from games.equipment import Equipment
from games.grid import Grid, cells_of
from nlu_nlg.mrl.topics import Lane, Point
from nlu_nlg.protocols import Scene
from nlu_nlg.summary.wording import listed, property_word

Forms = tuple[str, ...]

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = _ORDINALS.split()
HEADINGS = {
    0: "right",
    45: "up and to the right",
    90: "straight up",
    135: "up and to the left",
    180: "left",
    225: "down and to the left",
    270: "straight down",
    315: "down and to the right",
}
_TURNS = {90: "a quarter turn anticlockwise", 180: "half a turn", 270: "a quarter turn clockwise"}


def ordinal(number: int) -> str:
    if 0 < number <= len(ORDINALS):
        return ORDINALS[number - 1]
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def game(equipment: Equipment) -> str:
    return equipment.name.replace("-", " ").title()


def cell(point: Point) -> str:
    if point.column < len(ascii_lowercase):
        return f"{ascii_lowercase[point.column]}{point.row + 1}"
    return f"row {point.row + 1} of the {ordinal(point.column + 1)} column"


def lane(target: Lane) -> Forms:
    number = target.index + 1
    if target.axis == "row":
        counted = f"the {ordinal(number)} row from the bottom" if target.index else "the bottom row"
        return f"row {number}", counted
    counted = f"the {ordinal(number)} column"
    return (*(f"column {letter}" for letter in ascii_lowercase[target.index : number]), counted)


def turn(angle: int, bent: bool) -> str:
    """What follows "turn it". A straight shape takes the angle as a heading."""
    if bent:
        return _TURNS.get(angle, f"{angle} degrees anticlockwise")
    return f"to point {HEADINGS[angle]}" if angle in HEADINGS else f"to {angle} degrees"


def spot(grid: Grid, cells: int, at: int) -> Forms:
    """Where the piece on `at` is, in words that fit no other piece of `cells`."""
    column, row = grid.position(at)
    forms = []
    height = {0: "bottom", grid.rows - 1: "top"}.get(row)
    side = {0: "left", grid.columns - 1: "right"}.get(column)
    if height and side:
        forms.append(f"in the {height}-{side} corner")
    others = [grid.position(other) for other in cells_of(cells) if other != at]
    for axis, here, low, high in ((0, column, "left", "right"), (1, row, "bottom", "top")):
        places = [other[axis] for other in others]
        if at not in cells_of(cells) or not places or here in places:
            continue
        for before, end in (
            (sum(p < here for p in places), low),
            (sum(p > here for p in places), high),
        ):
            if before == 0:
                forms.append(f"at the {end} end" if axis == 0 else f"at the {end}")
            elif before == 1 and len(places) > 2 and len(set(places)) == len(places):
                forms.append(f"second from the {end}")
    return tuple(forms)


def kind(scene: Scene, at: int) -> Forms:
    """The known values of a piece, where pieces differ by more than their owner."""
    if scene.equipment is None or len(scene.equipment.properties) == 1:
        return ()
    return tuple(scene.pieces.get(at, {}).values())


def pieces_sharing(shared: Sequence[str], equipment: Equipment | None) -> Forms:
    """Pieces that agree on `shared` and on nothing else."""
    names = listed([property_word(name) for name in shared], "and") if shared else ""
    if equipment is not None and len(equipment.properties) == 1:
        only = property_word(next(iter(equipment.properties)))
        if not shared:
            return (f"pieces that are not all the same {only}",)
        if set(shared) == set(equipment.properties):
            return f"pieces of one {only}", f"pieces of the same {only}"
    if not shared:
        return ("pieces with nothing in common",)
    if equipment is not None and set(shared) == set(equipment.properties):
        return "pieces that match in every way", "pieces that are alike in every way"
    return (
        f"pieces that share only their {names}",
        f"pieces that match in {names} and nothing else",
        f"pieces with only their {names} in common",
    )
