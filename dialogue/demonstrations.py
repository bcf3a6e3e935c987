"""Turns a claim about one placement into a demonstration, inventing nothing."""

from collections import Counter

from dialogue.evidence import Demonstration
from dialogue.questions import agreement
from games.equipment import Equipment
from games.errors import InputError
from games.grid import cells_of
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.descriptions import ANY, Description
from nlu_nlg.mrl.grounding import named_properties, property_of


def _pieces(about: Description, cells: int, equipment: Equipment) -> dict[int, dict[str, str]]:
    def described(values: tuple[str, ...]) -> dict[str, str]:
        known = {property_of(value, equipment): value for value in values}
        # "All tall or all short" names a property, and no value of it.
        named = Counter(property_of(value, equipment) for value in set(values))
        return {name: value for name, value in known.items() if named[name] == 1}

    common = described(about.alike + about.only)
    pieces = {cell: dict(common) for cell in cells_of(cells)}
    for piece in about.pieces:
        if (cell := equipment.grid.cell(piece.cell)) in pieces:
            pieces[cell] |= described(piece.values)
    return pieces


def _refuse_twins(pieces: dict[int, dict[str, str]], equipment: Equipment) -> None:
    seen: set[tuple[str, ...]] = set()
    for piece in pieces.values():
        if len(piece) == len(equipment.properties):
            values = tuple(piece[name] for name in equipment.properties)
            if values in seen:
                raise InputError(f"There is only one {' '.join(values)} piece.")
            seen.add(values)


def demonstration(claim: Claim, cells: int, number: int, equipment: Equipment) -> Demonstration:
    """The demonstration that `claim` gives on `cells`."""
    if cells.bit_count() < 2:
        raise InputError("A win needs at least two cells.")
    about = claim.about
    pieces = _pieces(about, cells, equipment)
    known = all(len(piece) == len(equipment.properties) for piece in pieces.values())
    if equipment.distinct and about.pieces:
        _refuse_twins(pieces, equipment)
    shared = agreement(pieces, cells, equipment.properties)
    whole = claim.verb == "Show" and known
    if not whole:
        if known and not shared:
            raise InputError("Those pieces have nothing in common, and I only learn wins that do.")
        if ANY not in about.same:
            shared |= named_properties(about, equipment) or frozenset()
        if len(equipment.properties) == 1:
            shared = frozenset(equipment.properties)
    return Demonstration(number, cells, shared, whole, pieces)
