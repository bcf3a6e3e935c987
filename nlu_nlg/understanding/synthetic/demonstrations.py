"""Composes demonstrations and the answers to open questions."""

from dataclasses import replace
from string import ascii_lowercase

from nlu_nlg.mrl.acts import Act, Claim, Inform, Signal
from nlu_nlg.mrl.descriptions import Description, Piece, Place
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, NUMBERS, Phrases
from nlu_nlg.understanding.synthetic.rules import Sharing, Statement, narrowed, places

Exchange = tuple[str, str, list[Act]]
Offsets = list[tuple[int, int]]
THIS = Description((Place("this"),))
_LANES = {
    ("a column", Place("column")): 10,
    ("any column", Place("column")): 1,
    ("column a", Place("column", (1,))): 4,
    ("a row", Place("line")): 4,
    ("any row", Place("row")): 1,
    ("row 1", Place("row", (1,))): 1,
}


def _offsets(phrases: Phrases) -> Offsets:
    """A line, a square or a scattered shape."""
    style = phrases.weighted({"line": 7, "square": 1, "scattered": 3})
    count = phrases.weighted({4: 8, 3: 4, 5: 2, 6: 0.5, 2: 0.4})
    if style == "square":
        return [(0, 0), (1, 0), (0, 1), (1, 1)]
    if style == "scattered":
        return sorted(phrases.rng.sample([(x, y) for x in range(3) for y in range(3)], count))
    dx, dy = phrases.rng.choice([(1, 0), (0, 1), (1, 1), (1, -1)])
    return [(i * dx, i * dy + (count - 1) * (dy < 0)) for i in range(count)]


def _moved(offsets: Offsets, dx: int, dy: int) -> tuple[str, ...]:
    return tuple(f"{ascii_lowercase[x + dx]}{y + dy + 1}" for x, y in offsets)


def some_cells(phrases: Phrases) -> tuple[str, ...]:
    reach = phrases.weighted({1: 3, 3: 5, 5: 2, 12: 0.3})
    cells = _moved(_offsets(phrases), phrases.rng.randrange(reach), phrases.rng.randrange(reach))
    return cells[::-1] if phrases.chance(0.15) else cells


def _cell_list(phrases: Phrases) -> tuple[list[Place], str]:
    """One placement, typed in one of the ways that people type cells."""
    cells = some_cells(phrases)
    style = phrases.weighted({"list": 20, "span": 7, "slip": 2, "redo": 1, "twice": 1, "spelt": 2})
    spellable = all(cell[0] <= "h" and int(cell[1:]) < len(NUMBERS) for cell in cells)
    if style == "span":
        text = phrases.say("<span>", first=cells[0], last=cells[-1])
        return [Place("span", (cells[0], cells[-1]))], text
    if style == "twice":
        cells = (*cells[:-1], phrases.rng.choice(cells[:-1]))
    text = phrases.listed(cells, "and") if phrases.chance(0.6) else " ".join(cells)
    if style == "slip":
        wrong = phrases.cell()
        slipped = phrases.listed([*cells[:-1], wrong], "and")
        text = slipped + phrases.say("<amended>", wrong=wrong, right=cells[-1])
    elif style == "redo":
        text = phrases.say(f"{' '.join(some_cells(phrases))}<pause> <oops> {text}")
    elif style == "spelt" and spellable:
        if len({cell[0] for cell in cells}) == 1:
            text = phrases.listed([cells[0], *(cell[1:] for cell in cells[1:])], "and")
        else:
            spoken = phrases.chance(0.6)
            names = [f"{c[0]} {NUMBERS[int(c[1:])] if spoken else c[1:]}" for c in cells]
            text = phrases.listed(names, "and")
    return [Place("cells", cells)], text


def _values(phrases: Phrases, *weights: float) -> tuple[tuple[str, ...], str]:
    values = tuple(phrases.rng.choice(KNOWN[n]) for n in phrases.some(list(KNOWN), *weights))
    words = [phrases.say(f"<{value}>") for value in values]
    return values, " ".join(words) if phrases.chance(0.7) else phrases.listed(words, "and")


def located(phrases: Phrases) -> tuple[Description, str]:
    """Somewhere that a win can be shown."""
    style = phrases.weighted({"cells": 10, "lane": 5, "shape": 1.5, "line": 1.5})
    if style == "cells":
        found, text = _cell_list(phrases)
    elif style == "shape":
        found, text = phrases.shapes()
    elif style == "line":
        kind = phrases.rng.choice([*DIRECTIONS, "rising", "falling"])
        found, text = [Place(kind)], phrases.say(f"[a|the] <{kind}_noun>")
    else:
        kind, index = phrases.rng.choice(DIRECTIONS[:2]), phrases.index()
        found, text = [Place(kind, (index,))], phrases.lane(kind, index)
        if phrases.chance(0.3):
            length = phrases.rng.randint(3, 6)
            text = phrases.say(f"{phrases.number(length)} [|<pieces> ][in|along] {text}")
            return Description(tuple(found), lengths=(length,)), text
    return Description(tuple(found)), text


def _shown(phrases: Phrases) -> tuple[Description, str]:
    about, where = located(phrases)
    style = phrases.weighted(
        {"show": 4, "show_alike": 6, "show_same": 3, "show_things": 1, "show_none": 0.8}
    )
    given = {"cells": where}
    if style == "show_alike":
        values, given["values"] = _values(phrases, 6, 3, 1)
        about = replace(about, alike=values)
    elif style == "show_things":
        value = phrases.rng.choice(phrases.rng.choice(list(KNOWN.values())))
        about, given["things"] = replace(about, alike=(value,)), phrases.say(f"<{value}_things>")
    elif style == "show_none":
        value, other = phrases.rng.sample(phrases.rng.choice(list(KNOWN.values())), 2)
        about, given["other"] = replace(about, alike=(value,)), phrases.say(f"<{other}>")
    elif style == "show_same":
        sharing = Sharing.draw(phrases, owned=phrases.chance(0.4))
        about = replace(about, same=sharing.about.same, only=sharing.about.only)
        return about, phrases.say("<show_same>", sharing.words, cells=where)
    return about, phrases.say(f"<{style}>", given)


def demonstration(phrases: Phrases) -> Exchange:
    about, text = _shown(phrases)
    if about.patterns[0].kind == "cells" and phrases.chance(0.15):
        turned = phrases.chance(0.5)
        text += phrases.say("<moved_turned>" if turned else "<moved_anywhere>")
        about = replace(about, anywhere=True, turned=turned)
    text = phrases.say("<hedged>", text=text) if phrases.chance(0.07) else text
    text = phrases.say("<opener> ") + text if phrases.chance(0.1) else text
    return phrases.say("[<ask_win>|<ask_win>|<ask_win>|<ask_cells>]"), text, [Claim("Win", about)]


def any_lane_or_one(phrases: Phrases) -> Exchange:
    """Minimal pairs: "a column" is any, "column a" is one, and "in a row" has no direction."""
    where, pattern = phrases.weighted(_LANES)
    length = phrases.rng.randint(3, 5)
    about = Description((pattern,), lengths=(length,))
    sharing = Sharing.draw(phrases, owned=phrases.chance(0.3))
    values, alike = _values(phrases, 1)
    shared = replace(about, same=sharing.about.same, only=sharing.about.only)
    forms = {
        "<n> [|<pieces> ]in <where>": about,
        "<n> <alike> [ones|<pieces>] in <where>": replace(about, alike=values),
        "<n> [|<pieces> ]in <where>[|,] <after>": shared,
        "<n> <pieces> <after> in <where>": shared,
        "[fill |complete |]<where>[|,] <after>": replace(shared, lengths=()),
        "[fill |]<where>, all <alike>": replace(about, alike=values, lengths=()),
    }
    form = phrases.rng.choice([one for one in forms if "<n>" in one or pattern.kind != "line"])
    text = phrases.say(form, sharing.words, n=phrases.number(length), where=where, alike=alike)
    return phrases.say("<ask_win>"), text, [Claim("Win", forms[form])]


def piece_by_piece(phrases: Phrases) -> Exchange:
    whole_board = phrases.chance(0.1)
    cells = dict.fromkeys([*some_cells(phrases), *(some_cells(phrases) if whole_board else ())])
    form = phrases.say("<piece>", values="<values>", cell="<cell>")
    weights = phrases.rng.choice([(1,), (0, 1), (1, 1, 1), *[(0, 0, 0, 1)] * 3])
    drawn = {cell: _values(phrases, *weights) for cell in cells}
    parts = [phrases.say(form, cell=cell, values=words) for cell, (_, words) in drawn.items()]
    text = phrases.say("[, |, |; |. ]").join(parts)
    about = Description(pieces=tuple(Piece(cell, values) for cell, (values, _) in drawn.items()))
    text = phrases.say("<board>", listed=text) if whole_board else text
    return phrases.say("<ask_win>"), text, [Claim("Show" if whole_board else "Win", about)]


def placements(phrases: Phrases) -> Exchange:
    """A list of other places where a shape wins."""
    offsets = _offsets(phrases)
    count = phrases.weighted({2: 8, 3: 7, 4: 3, 6: 2, 9: 1, 14: 0.5, 24: 0.25})
    turning = count < 5 and phrases.chance(0.3)
    shifts = sorted(phrases.rng.sample([(x, y) for x in range(5) for y in range(6)], count))
    listed = [some_cells(phrases) if turning else _moved(offsets, *shift) for shift in shifts]
    listed = list(dict.fromkeys(listed))
    if phrases.chance(0.35):
        form = phrases.say("<span>", first="<first>", last="<last>")
        found = [Place("span", (cells[0], cells[-1])) for cells in listed]
        parts = [phrases.say(form, first=cells[0], last=cells[-1]) for cells in listed]
        text = phrases.listed(parts, phrases.say("[and|or]"))
    else:
        found = [Place("cells", cells) for cells in listed]
        within, between = phrases.rng.choice(
            [(" ", ", "), (" ", "; "), (" ", " or "), (", ", "; "), ("-", ", "), (", ", ", or ")]
        )
        last = " and " if within == ", " and phrases.chance(0.6) else within
        parts = [within.join(cells[:-1]) + last + cells[-1] for cells in listed]
        text = between.join(parts[:-1]) + between + phrases.say("[||and |or ]") + parts[-1]
    question = phrases.say("<ask_turns>" if turning else "<ask_where>")
    return question, phrases.say("<places>", listed=text), [Claim("Win", Description(tuple(found)))]


def where_else(phrases: Phrases) -> Exchange:
    kind = phrases.rng.choice(DIRECTIONS[:2])
    lanes, text = phrases.lanes(kind)
    these, every = Description(tuple(lanes)), Claim("Win", Description(places([kind])))
    answers: dict[str, list[Act]] = {
        "lanes_these": [Claim("Win", these)],
        "lanes_only": [Claim("Win", these), Signal.ONLY],
        "lanes_but": [every, Claim("NoWin", these)],
    }
    barred, others = phrases.lanes(kind)
    if not {*barred} & {*lanes}:
        answers["lanes_not"] = [Claim("Win", these), Claim("NoWin", Description(tuple(barred)))]
    question = phrases.say(f"[<ask_where>|Which other {kind}s [work|win]?]")
    style = phrases.rng.choice([*answers, *answers, "within", "touching", "anywhere", "anywhere"])
    if style in answers:
        return (
            question,
            phrases.say(f"<{style}>", lanes=text, others=others, kind=kind),
            answers[style],
        )
    if style == "anywhere":
        kind = phrases.rng.choice(DIRECTIONS)
        text, about = phrases.say("<this_anywhere>"), replace(THIS, anywhere=True)
        if phrases.chance(0.4):
            text, about = phrases.say(f"[any|every] <{kind}_noun>"), Description(places([kind]))
        statement = Statement(phrases, False, text, [] if about.anywhere else [about])
        statement.deny_places()
        return question, statement.text, [Claim("Win", about)] * about.anywhere + statement.acts
    region, text = phrases.region(style)
    about = narrowed(THIS, style, region)
    return question, phrases.say(f"<this_{style}>", region=text), [Claim("Win", about)]


def which_directions(phrases: Phrases) -> Exchange:
    kinds = phrases.some(
        [*DIRECTIONS[:2], phrases.weighted({"diagonal": 4, "rising": 1, "falling": 1})], 3, 3, 1
    )
    only = phrases.chance(0.25)
    frame = "directions_only" if only else "directions_these"
    statement = Statement(phrases, False, wins=[Description(places(kinds))])
    statement.add(frame, phrases.directions(kinds))
    statement.rest += [Signal.ONLY] * only
    if phrases.chance(0.3):
        statement.deny_directions()
    return phrases.say("<ask_turns>"), statement.text, statement.acts


def which_angles(phrases: Phrases) -> Exchange:
    """The paper's answer to a question about turns."""
    angles = sorted(phrases.some(range(0, 360, 45), 3, 4, 2, 1))
    listed = phrases.listed([str(angle) for angle in angles], phrases.say("[and|or]"))
    question = phrases.say("[<ask_turns>|<ask_angles>]", cell=phrases.cell())
    return question, phrases.say("<angles>", listed=listed), [Inform(tuple(angles))]


def quiz(phrases: Phrases) -> Exchange:
    """The teacher asks whether something would win."""
    about, text = located(phrases)
    if phrases.chance(0.5):
        values, words = _values(phrases, 1)
        about, text = (
            replace(about, alike=values),
            phrases.say(f"{text}[,| if they're] all {words}"),
        )
    question = phrases.say("[<ask_win>|<ask_undo>|<ask_where>|Your move.]")
    return question, phrases.say("<would>", what=text), [Claim("Ask", about)]
