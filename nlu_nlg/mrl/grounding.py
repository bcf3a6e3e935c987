"""Which win conditions the claims of one message speak of, on given equipment.

A gap in a claim is filled from the same message, or from its `Context`. Saved lessons are read
through this again, so a guess from the rules so far belongs in `dialogue.amendments`.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from games.equipment import Equipment
from games.errors import InputError
from games.files import nearest, quoted
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Claim, Meaning
from nlu_nlg.mrl.descriptions import ANY, LINE_KINDS, Description, Place

EVERYWHERE = -1
THIS = Place("this")
# On a larger board, "any row" seldom means a whole one.
_SMALL = 4


class Incomplete(InputError):
    """A claim that does not say enough to put it on the board."""


@dataclass(frozen=True)
class Selection:
    """A set of (cells, property) pairs.

    Attributes:
        placements: The masks that it is about, or None for any cells at all.
        properties: The properties that it is about, or None where none was named.
        within, touching: The cells must lie inside the one mask, and meet the other.
        unless: Pairs in any of these are left out.
        vague: It stands for lines whose direction was not said.
    """

    placements: frozenset[int] | None = None
    properties: frozenset[str] | None = None
    within: int = EVERYWHERE
    touching: int = EVERYWHERE
    unless: tuple["Selection", ...] = ()
    vague: bool = False

    def covers(self, cells: int, shared: str) -> bool:
        return (
            (self.placements is None or cells in self.placements)
            and (self.properties is None or shared in self.properties)
            and not cells & ~self.within
            and bool(cells & self.touching)
            and not any(other.covers(cells, shared) for other in self.unless)
        )

    def wins(self, equipment: Equipment) -> Iterator[Win]:
        """Its pairs in a fixed order, for every property if none was named."""
        for cells in sorted(self.placements or ()):
            yield from (Win(cells, p) for p in equipment.properties if self.covers(cells, p))


@dataclass(frozen=True)
class Context:
    """What fills the gaps in a claim: the cells that "this" means, and the lines' length."""

    equipment: Equipment
    this: int | None = None
    length: int | None = None

    def given(self, claims: Sequence[Claim]) -> "Context":
        """A length that a message gives for one win holds for the rest of that message."""
        said = [n for claim in claims if claim.verb == "Win" for n in claim.about.lengths]
        return replace(self, length=said[0]) if said else self


@dataclass(frozen=True)
class Statement:
    """A message's claims, with their overlaps settled.

    Attributes:
        barred, allowed: Values that do not count, and values said to count, each with where.
    """

    wins: tuple[Selection, ...] = ()
    non_wins: tuple[Selection, ...] = ()
    losses: tuple[Win, ...] = ()
    barred: tuple[tuple[Selection, str], ...] = ()
    allowed: tuple[tuple[Selection, str], ...] = ()


def property_of(value: str, equipment: Equipment) -> str:
    if name := equipment.property_of(value):
        return name
    known = [known for values in equipment.properties.values() for known in values]
    raise InputError(f"No piece in this game is {quoted(value)}: they are {', '.join(known)}.")


def in_its_terms(claims: Sequence[Claim], equipment: Equipment) -> list[Claim]:
    """The claims with light and dark as the players' colours, less denials of what is not there.

    "Size is ignored" is true, and no error, of pieces whose size cannot tell a win.
    """
    colours = equipment.properties["color"] if equipment.owned else ()
    pairs = zip(("light", "dark"), colours, strict=False)
    names = {old: new for old, new in pairs if old not in colours}
    kept = []
    for claim in claims:
        about = claim.about
        if names:
            about = replace(
                about,
                alike=tuple(names.get(value, value) for value in about.alike),
                only=tuple(names.get(value, value) for value in about.only),
                pieces=tuple(
                    replace(piece, values=tuple(names.get(v, v) for v in piece.values))
                    for piece in about.pieces
                ),
            )
        if claim.verb == "NoWin" and about.same:
            about = replace(about, same=tuple({ANY, *equipment.properties} & set(about.same)))
            if not about.same:
                continue
        kept.append(Claim(claim.verb, about))
    return kept


def named_properties(about: Description, equipment: Equipment) -> frozenset[str] | None:
    if ANY in about.same:
        return frozenset(equipment.properties)
    for name in about.same:
        if name not in equipment.properties:
            hint = nearest(name, equipment.properties) or (
                f" Only {', '.join(equipment.properties)} can tell a win."
            )
            raise InputError(f"The pieces have no {quoted(name)}.{hint}")
    values = about.only + (() if about.same else about.alike)
    return frozenset((*about.same, *(property_of(v, equipment) for v in values))) or None


def _patterns(about: Description, context: Context) -> tuple[Place, ...]:
    """The patterns, with the one that is understood when none is said."""
    if about.patterns:
        return about.patterns
    if about.pieces:
        return (Place("cells", tuple(piece.cell for piece in about.pieces)),)
    if about.lengths:
        return (Place("line"),)
    return (THIS,) if about.anywhere or about.turned else ()


def _placements(
    pattern: Place, about: Description, context: Context, denied: bool
) -> frozenset[int]:
    grid = context.equipment.grid
    lengths: Sequence[int] = about.lengths or (places.any_length(grid) if denied else ())
    if pattern.kind in LINE_KINDS and not lengths:
        # "The bottom row" is all of it, unless the lesson has lines of another length.
        is_whole = grid.columns == grid.rows and (pattern.arguments or grid.columns <= _SMALL)
        if context.length is None and not is_whole:
            raise Incomplete("How many pieces make that line? Tell me, or name one.")
        lengths = (context.length or grid.columns,)
    if pattern != THIS:
        found = places.placements(grid, pattern, [n for n in lengths if 1 < n <= grid.size])
    elif context.this:
        found = (context.this,)
    else:
        raise Incomplete("I can't tell which cells you mean.")
    if about.turned:
        # "It doesn't win turned" leaves it winning the way up that it is.
        spared = grid.placements(found[0]) if denied and pattern == THIS else ()
        found = tuple(m for one in found for m in places.every_way(grid, one) if m not in spared)
    elif about.anywhere or (pattern == THIS and (about.within or about.touching)):
        found = tuple(mask for one in found for mask in grid.placements(one))
    return frozenset(found)


def select(about: Description, context: Context, denied: bool = False) -> list[Selection]:
    """What one description stands for. A denial holds at every length that it leaves open."""
    grid = context.equipment.grid
    patterns, touching = _patterns(about, context), about.touching
    if denied and patterns and all(p.kind == "cells" and len(p.arguments) == 1 for p in patterns):
        patterns, touching = (), touching + patterns
    frame = Selection(
        properties=named_properties(about, context.equipment),
        within=places.union(places.region(grid, p) for p in about.within) or EVERYWHERE,
        touching=places.union(places.region(grid, p) for p in touching) or EVERYWHERE,
    )
    if not patterns and not denied and (about.within or about.touching):
        patterns = (THIS,)
    if not patterns:
        return [frame]
    selections = []
    for vague in (False, True):
        found = [
            _placements(pattern, about, context, denied)
            for pattern in patterns
            if vague == (pattern.kind == "line" and not denied)
        ]
        if found:
            selections.append(replace(frame, placements=frozenset().union(*found), vague=vague))
    if not denied and not any(any(one.wins(context.equipment)) for one in selections):
        raise InputError(f"That does not fit on a board of {grid.columns} by {grid.rows} cells.")
    return selections


def _is_value_ban(claim: Claim) -> bool:
    """ "All short doesn't count" bars a value, and leaves its property alone."""
    about = claim.about
    general = all(map(places.is_general, about.patterns))
    return claim.verb == "NoWin" and bool(about.alike) and general and not about.same


def _barred(claim: Claim, context: Context) -> Iterator[tuple[Selection, str]]:
    equipment, about = context.equipment, claim.about
    if _is_value_ban(claim):
        values = set(about.alike)
    elif claim.verb == "Win":
        rivals = (equipment.properties[property_of(value, equipment)] for value in about.only)
        values = {value for group in rivals for value in group} - set(about.only)
    else:
        return
    for value in sorted(values):
        for selection in select(about, context, denied=claim.verb == "NoWin"):
            yield replace(selection, properties=frozenset([property_of(value, equipment)])), value


def _share_properties(wins: list[Selection]) -> list[Selection]:
    """Patterns without a property take the one that is stated elsewhere in the message."""
    alone = [one.properties for one in wins if one.placements is None and one.properties]
    stated = alone or [one.properties for one in wins if one.properties]
    if not stated:
        return wins
    common = frozenset().union(*alone) if alone else stated[0]
    return [replace(one, properties=one.properties or common) for one in wins]


def ground(claims: Sequence[Claim], context: Context) -> Statement:
    """Put one message's claims on the board, or raise an `InputError` that says why not."""
    equipment, context = context.equipment, context.given(claims)

    def selections(verb: str) -> list[Selection]:
        chosen = (c.about for c in claims if c.verb == verb and not _is_value_ban(c))
        return [one for about in chosen for one in select(about, context, verb == "NoWin")]

    wins = _share_properties(selections("Win"))
    # A bare NoWin() names nothing, and must not deny everything.
    non_wins = [one for one in selections("NoWin") if one != Selection()]
    for w, win in enumerate(tuple(wins)):
        pairs = list(win.wins(equipment))
        for n, denial in enumerate(non_wins):
            denial = replace(denial, unless=())
            narrower = pairs and all(denial.covers(p.cells, p.shared) for p in pairs)
            if narrower and (win.placements, win.properties) != (
                denial.placements,
                denial.properties,
            ):
                non_wins[n] = replace(denial, unless=(*non_wins[n].unless, win))
            else:
                wins[w] = replace(wins[w], unless=(*wins[w].unless, denial))
    losses = tuple(loss for claim in claims for loss in _losses(claim, wins, context))
    barred = tuple(ban for claim in claims for ban in _barred(claim, context))
    allowed = tuple(one for claim in claims for one in _allowed(claim, context))
    return Statement(tuple(wins), tuple(non_wins), losses, barred, allowed)


def _allowed(claim: Claim, context: Context) -> Iterator[tuple[Selection, str]]:
    about, properties = claim.about, context.equipment.properties
    values = [*about.only, *about.alike, *(v for p in about.same for v in properties.get(p, ()))]
    if claim.verb == "Win" and values:
        yield from ((where, value) for where in select(about, context) for value in values)


def _losses(claim: Claim, wins: list[Selection], context: Context) -> Iterator[Win]:
    if claim.verb != "Lose":
        return
    about, equipment = claim.about, context.equipment
    if not (about.patterns or about.lengths) and wins and (about.alike or about.only):
        # "All tall wins, all short loses" is about the same patterns.
        named = named_properties(about, equipment)
        chosen = [replace(one, properties=named, unless=()) for one in wins]
    else:
        chosen = select(about, context)
    if any(one.placements is None for one in chosen):
        raise Incomplete("I can't tell which cells lose.")
    for one in _share_properties([*chosen, *wins])[: len(chosen)]:
        for win in one.wins(equipment):
            values = [v for v in about.only + about.alike if v in equipment.properties[win.shared]]
            loss = win._replace(outcome="lose")
            yield from [loss._replace(value=value) for value in values] or [loss]


def settled(
    win: Win, barred: Sequence[tuple[Selection, str]], losses: Collection[Win], equipment: Equipment
) -> list[Win]:
    """The win as it is, or one for each value that is neither barred nor loses there."""
    if win._replace(outcome="lose") in losses:
        return []
    values = equipment.properties[win.shared]
    out = {value for where, value in barred if where.covers(win.cells, win.shared)}
    out |= {value for value in values if Win(win.cells, win.shared, value, "lose") in losses}
    return [win._replace(value=v) for v in values if v not in out] if out & set(values) else [win]


def stated_rulebook(meaning: Meaning, equipment: Equipment, name: str = "stated") -> Rulebook:
    """The rulebook that a message gives if it states all the rules."""
    statement = ground(in_its_terms(meaning.every(Claim), equipment), Context(equipment))
    losses = frozenset(statement.losses)
    wins = {
        kept
        for selection in statement.wins
        for win in selection.wins(equipment)
        for kept in settled(win, statement.barred, losses, equipment)
    }
    return Rulebook(name, equipment, losses | wins)
