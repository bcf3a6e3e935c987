"""What a teacher would type, where a simulated partner shows a board or lists angles."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from games.grid import Grid
from nlu_nlg.generation.clauses import Clause
from nlu_nlg.mrl import Meaning, Signal, acts, places, topics
from nlu_nlg.mrl.descriptions import Description, Piece, Place
from nlu_nlg.mrl.geometry import moved, rotated
from nlu_nlg.protocols import Scene
from nlu_nlg.summary.wording import listed, number, property_word

_SPAN_SHARE = 0.5
_LANE_SHARE = 0.25
_SPECIFIC_SHARE = 0.5


class Typed(NamedTuple):
    """A clause, and the meaning that its words have."""

    clause: Clause
    meaning: Meaning


def typed(reply: Meaning, scene: Scene, question: Meaning | None, rng: Random) -> Typed | None:
    """How to type one of the simulated partners' replies; None for any other meaning."""
    asked = question.acts[-1] if question else None
    grid = scene.equipment.grid if scene.equipment else None
    match reply.acts:
        case (Signal.AFFIRM | Signal.NEGATE as answer,):
            return Typed(Clause(_answer_frame(answer is Signal.AFFIRM, asked, rng)), reply)
        case (acts.Inform(()),):
            return Typed(Clause("nowhere"), Meaning.of(Signal.NEGATE))
        case (acts.Inform(items),) if grid and scene.cells:
            topic = asked.topic if isinstance(asked, acts.Request) else None
            pivot = topic.pivot if isinstance(topic, topics.Rotate) else None
            masks = [
                rotated(grid, scene.cells, pivot, item)
                if isinstance(item, int)
                else moved(grid, scene.cells, item)
                for item in items
            ]
            return _placements(list(filter(None, masks)), grid, rng) if all(masks) else None
        case (acts.Claim("Show", about),) if grid and about == Description(pieces=about.pieces):
            return _shown(about.pieces, grid, rng) if about.pieces else None
        case (acts.Claim("Win", about),) if grid and (named := _masks(about, grid)):
            if about == Description(about.patterns):
                return _anywhere(named, scene, asked) or _placements(named, grid, rng)
            if about == Description(about.patterns[:1], alike=about.alike):
                return _demonstration(named[0], about.alike, grid, rng)
        case (Signal.NEGATE, acts.Claim() as claim) if grid and len(_masks(claim.about, grid)) == 1:
            return _correction(claim, scene, grid, rng)
    return None


def _answer_frame(yes: bool, asked: acts.Act | None, rng: Random) -> str:
    frame = "yes" if yes else "no"
    if asked is Signal.NEW_WIN and not yes:
        return "no_more"
    if rng.random() < _SPECIFIC_SHARE:
        if isinstance(asked, acts.Confirm) and not isinstance(asked.topic, topics.Reason):
            return f"{frame}_wins"
        if isinstance(asked, acts.ReadBack) and yes:
            return "yes_review"
    return frame


def _masks(about: Description, grid: Grid) -> list[int]:
    if any(place.kind != "cells" for place in about.patterns):
        return []
    return [places.region(grid, place) for place in about.patterns]


def _name(masks: Sequence[int], grid: Grid, rng: Random, spans: bool = True) -> dict[Place, str]:
    """Words for each placement, all in one style, by the place that the words name."""
    every = [grid.names(mask) for mask in masks]
    lines = all(mask.bit_count() > 2 and places.line_kind(grid, mask) for mask in masks)
    if spans and lines and rng.random() < _SPAN_SHARE + 0.3 * (len(masks) > 1):
        link = rng.choice([" to ", " to ", "-", " through "])
        words = {
            Place("span", (names[0], names[-1])): names[0] + link + names[-1] for names in every
        }
    else:
        gap = rng.choice([" ", ", ", "and"] if len(masks) == 1 else [" "])
        words = {
            Place("cells", tuple(names)): listed(names) if gap == "and" else gap.join(names)
            for names in every
        }
    if rng.random() < 0.1:
        return {place: _upper_cells(text) for place, text in words.items()}
    return words


def _upper_cells(text: str) -> str:
    return " ".join(word.upper() if word[1:2].isdigit() else word for word in text.split())


def _whole_lane(mask: int, grid: Grid) -> tuple[Place, str] | None:
    for kind, index, words in (
        ("row", 1, "along the bottom row"),
        ("row", -1, "along the top row"),
        ("column", 1, "up the left column"),
        ("column", -1, "down the last column"),
    ):
        if places.region(grid, place := Place(kind, (index,))) == mask:
            return place, f"the {number(mask.bit_count())} cells {words}"
    return None


def _demonstration(mask: int, values: Sequence[str], grid: Grid, rng: Random) -> Typed:
    lengths: tuple[int, ...] = ()
    if (lane := _whole_lane(mask, grid)) and rng.random() < _LANE_SHARE:
        (place, cells), lengths = lane, (mask.bit_count(),)
    else:
        place, cells = _name([mask], grid, rng).popitem()
    clause = Clause("demonstration").need("cells", cells=cells)
    clause.need("values", values=listed(values), adjectives=" ".join(values))
    about = Description((place,), lengths=lengths, alike=tuple(values))
    return Typed(clause, Meaning.of(acts.Claim("Win", about)))


def _shown(pieces: tuple[Piece, ...], grid: Grid, rng: Random) -> Typed:
    shared = [v for v in pieces[0].values if all(v in piece.values for piece in pieces)]
    if shared:
        return _demonstration(grid.mask(piece.cell for piece in pieces), shared, grid, rng)
    each = rng.choice(["a {} piece on {}", "{} on {}", "a {} one at {}"])
    words = listed(each.format(" ".join(piece.values), piece.cell) for piece in pieces)
    meaning = Meaning.of(acts.Claim("Show", Description(pieces=pieces)))
    return Typed(Clause("pieces").need("pieces", pieces=words), meaning)


def _anywhere(masks: Sequence[int], scene: Scene, asked: acts.Act | None) -> Typed | None:
    """Nobody lists every place on the board."""
    if not (scene.equipment and isinstance(asked, acts.Request) and len(masks) > 3):
        return None
    grid = scene.equipment.grid
    start = grid.mask(asked.part) or scene.cells
    if not start or {start, *masks} != set(grid.placements(start)):
        return None
    about = Description((Place("this"),), anywhere=True)
    return Typed(Clause("anywhere"), Meaning.of(acts.Claim("Win", about)))


def _placements(masks: Sequence[int], grid: Grid, rng: Random) -> Typed:
    named = _name(masks, grid, rng)
    words = list(named.values())
    if len(words) > 1 and next(iter(named)).kind == "cells":
        text = rng.choice(["; ", ", or ", " or "]).join(words)
    else:
        text = listed(words, rng.choice(["or", "and"]))
    meaning = Meaning.of(acts.Claim("Win", Description(tuple(named))))
    return Typed(Clause("placements").need("places", places=text), meaning)


def _correction(claim: acts.Claim, scene: Scene, grid: Grid, rng: Random) -> Typed | None:
    about = claim.about
    frame = {"Win": "missed", "NoWin": "wrong", "Lose": "loses"}.get(claim.verb)
    simple = about == Description(about.patterns, same=about.same[:1], only=about.only[:1])
    if not (frame and simple and scene.equipment) or (about.only and frame != "missed"):
        return None
    # A denied span also denies the shorter lines within it.
    place, cells = _name(_masks(about, grid), grid, rng, spans=frame != "wrong").popitem()
    said = Description((place,))
    clause = Clause("missed_value" if about.only else frame).need("cells", cells=cells)
    if about.only:
        said = Description((place,), only=about.only)
        clause.need("value", value=about.only[0])
    elif about.same and (len(scene.equipment.properties) > 1 or rng.random() < 0.3):
        said = Description((place,), same=about.same)
        clause.need("property", property=property_word(about.same[0]))
    return Typed(clause, Meaning.of(Signal.NEGATE, acts.Claim(claim.verb, said)))
