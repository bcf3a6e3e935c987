"""Finds a short list of claims that means exactly a rulebook."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from games.equipment import Equipment
from games.grid import Grid, cells_of
from games.rulebook import Rulebook
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Claim, Verb
from nlu_nlg.mrl.descriptions import ANY, Description, Place

# A property, with the values of it that count; none if all do.
Sharing = tuple[tuple[str, tuple[str, ...]], ...]
Masks = frozenset[int]

# Costs are roughly words.
_CLAUSE, _REGION, _EXCEPTION = 9, 5, 2


@dataclass(frozen=True)
class _Clause:
    """A description, less its exceptions."""

    about: Description
    exceptions: tuple[Description, ...] = ()

    @property
    def cost(self) -> int:
        return _cost(self.about) + sum(_EXCEPTION + _cost(one) for one in self.exceptions)


def _cost(about: Description) -> int:
    named = sum(1 + min(len(place.arguments), 3) for place in about.patterns)
    return named + _REGION * len(about.within + about.touching)


def exact_place(grid: Grid, mask: int) -> Place:
    """The plainest name of exactly these cells."""
    for kind in ("corners", "centre"):
        if mask.bit_count() > 2 and mask == places.region(grid, Place(kind)):
            return Place(kind)
    return Place("cells", tuple(grid.names(mask)))


def _lanes(grid: Grid, kind: str) -> list[Place]:
    count = grid.rows if kind == "row" else grid.columns
    return [Place(kind, (n if n < count or kind == "column" else -1,)) for n in range(1, count + 1)]


@cache
def _regions(grid: Grid) -> tuple[tuple[str, tuple[Place, ...], int], ...]:
    """Each way to narrow a pattern: `within` or `touching`, its places, and their mask."""
    lanes = [_lanes(grid, "row"), _lanes(grid, "column")]
    areas: list[tuple[Place, ...]] = [(lane,) for axis in lanes for lane in axis]
    areas += [(Place(kind),) for kind in ("border", "interior", "corners", "centre")]
    areas += [(Place("half", (side,)),) for side in ("bottom", "top", "left", "right")]
    for axis in lanes:
        cuts = range(2, len(axis))
        areas += [tuple(axis[:cut]) for cut in cuts] + [tuple(axis[-cut:]) for cut in cuts]
    areas += [(Place("cells", (grid.name(cell),)),) for cell in cells_of(grid.full)]
    masks = [places.union(places.region(grid, place) for place in area) for area in areas]
    return tuple(
        (relation, area, mask)
        for area, mask in zip(areas, masks, strict=True)
        for relation in ("within", "touching")
        if mask
    )


def _listing(grid: Grid, masks: Masks) -> Description:
    """Placements one by one, except that a row or column's worth of lines is named at once."""
    some, patterns, left = min(masks), [], set(masks)
    length = some.bit_count()
    if places.line_kind(grid, some):
        for lane in _lanes(grid, "row") + _lanes(grid, "column"):
            if (inside := set(places.placements(grid, lane, [length]))) and inside <= left:
                patterns.append(lane)
                left -= inside
    rest = (exact_place(grid, mask) for mask in sorted(left))
    return Description((*patterns, *rest), lengths=(length,) if patterns else ())


def _general(grid: Grid, families: tuple[int, ...]) -> Description:
    """Every placement of these orientations of one shape."""
    first = families[0]
    if places.line_kind(grid, first):
        kinds = {places.line_kind(grid, family) or "" for family in families}
        if {"rising", "falling"} <= kinds:
            kinds = kinds - {"rising", "falling"} | {"diagonal"}
        return Description(tuple(map(Place, sorted(kinds))), lengths=(first.bit_count(),))
    every = set(families) == set(grid.orientations(first))
    width, height = (max(axis) + 1 for axis in zip(*grid.points(first), strict=True))
    if every and width * height == first.bit_count():
        sides = () if width == height == 2 else tuple(sorted((width, height)))
        return Description((Place("block", sides),))
    examples = families[:1] if every else families
    patterns = tuple(Place("cells", tuple(grid.names(family))) for family in examples)
    return Description(patterns, anywhere=True, turned=every and len(families) > 1)


def _ways_to_say(grid: Grid, masks: Masks, may_except: bool) -> Iterator[_Clause]:
    families = tuple(sorted({grid.placements(mask)[0] for mask in masks}))
    whole = frozenset(mask for family in families for mask in grid.placements(family))
    general = _general(grid, families)
    if masks == whole and len(masks) > 1:
        yield _Clause(general)
        return
    yield _Clause(_listing(grid, masks))
    if masks == whole:
        return
    if may_except:
        yield _Clause(general, (_listing(grid, whole - masks),))
    for relation, area, region in _regions(grid):
        if relation == "within":
            inside = frozenset(mask for mask in whole if not mask & ~region)
            narrowed = replace(general, within=area)
        else:
            inside = frozenset(mask for mask in whole if mask & region)
            narrowed = replace(general, touching=area)
        if inside == masks:
            yield _Clause(narrowed)
        elif may_except and inside and not inside & masks:
            rest = whole - masks - inside
            yield _Clause(general, (narrowed, _listing(grid, rest)) if rest else (narrowed,))


@lru_cache(4096)
def _say_shape(grid: Grid, masks: Masks, may_except: bool) -> tuple[_Clause, ...]:
    """The shortest account of placements of one shape: at once, or an orientation at a time."""
    together = min(_ways_to_say(grid, masks, may_except), key=lambda clause: clause.cost)
    by_family: dict[int, set[int]] = defaultdict(set)
    for mask in sorted(masks):
        by_family[grid.placements(mask)[0]].add(mask)
    full = [f for f, found in by_family.items() if len(found) == len(grid.placements(f))]
    parts = [frozenset(found) for family, found in by_family.items() if family not in full]
    if full:
        parts.insert(0, frozenset(mask for family in full for mask in by_family[family]))
    if len(parts) == 1:
        return (together,)
    apart = _merged([one for part in parts for one in _say_shape(grid, part, may_except)])
    cost = sum(_CLAUSE + clause.cost for clause in apart) - _CLAUSE
    return apart if cost < together.cost else (together,)


def _merged(clauses: list[_Clause]) -> tuple[_Clause, ...]:
    """Join the clauses that differ only in their patterns and exceptions."""
    joined: dict[Description, _Clause] = {}
    for clause in clauses:
        frame = replace(clause.about, patterns=())
        before = joined.get(frame, _Clause(frame))
        patterns = before.about.patterns + clause.about.patterns
        if {Place("rising"), Place("falling")} <= set(patterns):
            others = (one for one in patterns if one.kind not in ("rising", "falling"))
            patterns = (*others, Place("diagonal"))
        about = replace(frame, patterns=patterns)
        joined[frame] = _Clause(about, before.exceptions + clause.exceptions)
    return tuple(joined.values())


def _with_sharing(about: Description, sharing: Sharing, equipment: Equipment) -> Description:
    same = tuple(name for name, values in sharing if not values)
    if len(same) == len(equipment.properties) > 1:
        same = (ANY,)
    return replace(about, same=same, only=tuple(v for _, values in sharing for v in values))


def _claims(groups: dict[Sharing, set[int]], verb: Verb, equipment: Equipment) -> list[Claim]:
    grid, claims = equipment.grid, []
    ways = {way for sharing in groups for way in sharing}
    # An exception denies a whole property, so it would also deny another value's wins there.
    may_except = verb == "Win" and len(ways) == len({name for name, _ in ways})
    for sharing, masks in sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])):
        shapes: dict[int, set[int]] = defaultdict(set)
        for mask in masks:
            shapes[min(grid.orientations(mask))].add(mask)
        order = sorted(shapes, key=lambda shape: (not places.line_kind(grid, shape), shape))
        clauses = [c for s in order for c in _say_shape(grid, frozenset(shapes[s]), may_except)]
        plain = tuple((name, ()) for name, _ in sharing)
        for clause in _merged(clauses):
            claims.append(Claim(verb, _with_sharing(clause.about, sharing, equipment)))
            for exception in clause.exceptions:
                claims.append(Claim("NoWin", _with_sharing(exception, plain, equipment)))
    return claims


def _groups(rulebook: Rulebook, outcome: str) -> dict[Sharing, set[int]]:
    """The placements of each set of properties that have the same ones."""
    values: dict[tuple[str, int], list[str]] = defaultdict(list)
    for win in rulebook.sorted_wins():
        if win.outcome == outcome:
            values[win.shared, win.cells] += [win.value] if win.value else []
    grid = rulebook.equipment.grid
    placed: dict[tuple[int, tuple[str, tuple[str, ...]]], set[int]] = defaultdict(set)
    for (name, cells), counted in values.items():
        placed[grid.placements(cells)[0], (name, tuple(counted))].add(cells)
    alike: dict[Masks, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for (_, shared), masks in placed.items():
        alike[frozenset(masks)].append(shared)
    groups: dict[Sharing, set[int]] = defaultdict(set)
    for same_masks, sharing in alike.items():
        groups[tuple(sorted(sharing))] |= same_masks
    return groups


def claims_for(rulebook: Rulebook) -> tuple[Claim, ...]:
    """Claims whose `stated_rulebook` has the same wins. Each exception follows its rule."""
    wins = _claims(_groups(rulebook, "win"), "Win", rulebook.equipment)
    return (*wins, *_claims(_groups(rulebook, "lose"), "Lose", rulebook.equipment))
