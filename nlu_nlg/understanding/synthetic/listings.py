"""Composes lists of places, in which no item may be lost or take its neighbour's terms."""

from dataclasses import replace
from string import ascii_lowercase

from nlu_nlg.mrl.acts import Act, Claim, Signal
from nlu_nlg.mrl.descriptions import Description, Place
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.demonstrations import Exchange, located
from nlu_nlg.understanding.synthetic.phrases import Phrases
from nlu_nlg.understanding.synthetic.rules import Sharing


def _unlike_places(phrases: Phrases, count: int) -> dict[Place, str]:
    found: dict[Place, str] = {}
    while len(found) < count:
        about, text = located(phrases)
        if not about.lengths and about.patterns[0].kind not in ("cells", "span"):
            found[about.patterns[0]] = text
    return found


def several_places(phrases: Phrases) -> Exchange:
    """ "Row 2, the last column and the corners"."""
    found = _unlike_places(phrases, phrases.weighted({2: 5, 3: 3, 4: 1}))
    listed = phrases.listed([*found.values()], phrases.say("[and|or]"))
    acts: list[Act] = [Claim("Win", Description(tuple(found)))]
    text = phrases.say("<places>", listed=listed)
    if phrases.chance(0.15):
        text, acts = phrases.say("<these_alone>", listed=listed), [*acts, Signal.ONLY]
    return phrases.say("[<ask_where>|<ask_win>]"), text, acts


def several_ways(phrases: Phrases) -> Exchange:
    """ "A diagonal of one colour, or the corners of one height"."""
    form = phrases.say("<way>", where="<where>", after="<after>", clause="<clause>")
    ways: dict[Description, list[Place]] = {}
    parts = []
    for place, where in _unlike_places(phrases, phrases.weighted({2: 3, 3: 1})).items():
        sharing = Sharing.draw(phrases, owned=False)
        ways.setdefault(sharing.about, []).append(place)
        parts.append(phrases.say(form, sharing.words, where=where))
    text = phrases.say("<ways>", listed=phrases.say("<between_ways>").join(parts))
    wins = (replace(about, patterns=tuple(places)) for about, places in ways.items())
    return phrases.say("<ask_win>"), text, [Claim("Win", about) for about in wins]


def along_a_lane(phrases: Phrases) -> Exchange:
    """Cells whose names must be put together: "row 2, from d to g"."""
    count, across = phrases.weighted({4: 6, 3: 3, 5: 1}), phrases.chance(0.5)
    first, lane = max(phrases.rng.randint(-2, 8 - count), 0), phrases.rng.randrange(7)
    points = [(at, lane) if across else (lane, at) for at in range(first, first + count)]
    cells = tuple(f"{ascii_lowercase[x]}{y + 1}" for x, y in points)
    steps = [cell[not across] for cell in cells]
    kind, other = ("row", "column") if across else ("column", "row")
    given = {"lane": f"{kind} {cells[0][across]}", "kind": other}
    if phrases.chance(0.5):
        about = Description((Place("span", (cells[0], cells[-1])),))
        text = phrases.say("<lane_span>", given, first=steps[0], last=steps[-1])
    else:
        about = Description((Place("cells", cells),))
        text = phrases.say("<lane_cells>", given, listed=phrases.listed(steps, "and"))
    if phrases.chance(0.4):
        value = phrases.rng.choice(phrases.rng.choice(list(KNOWN.values())))
        about = replace(about, alike=(value,))
        text = phrases.say("<show_alike>", cells=text, values=phrases.say(f"<{value}>"))
    return phrases.say("[<ask_win>|<ask_cells>]"), text, [Claim("Win", about)]
