"""Composes replies to yes/no questions whose answer follows only from reading both."""

from collections.abc import Sequence
from dataclasses import replace

from nlu_nlg.mrl.acts import Act, Claim, Signal
from nlu_nlg.mrl.descriptions import ANY, Description, Place
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.demonstrations import THIS, Exchange, located, some_cells
from nlu_nlg.understanding.synthetic.games import (
    all_but_some,
    jumbled_facts,
    lines_and_shapes,
    losing_rule,
    rule_statement,
    single_rule,
    two_lengths,
)
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, Phrases
from nlu_nlg.understanding.synthetic.rules import Statement, places


def _answer(phrases: Phrases, question: str, yes: bool, text: str, acts: Sequence[Act]) -> Exchange:
    """The reply, now and then with the yes or no that it implies said outright."""
    if phrases.chance(0.2):
        text = phrases.say("<yes>[,|.|] " if yes else "<no>[,|.] ") + text
    return question, text, [Signal.AFFIRM if yes else Signal.NEGATE, *acts]


def about_lanes(phrases: Phrases) -> Exchange:
    kind = phrases.rng.choice(DIRECTIONS[:2])
    numbers = phrases.some(range(1, phrases.rng.choice([5, 5, 7])), 4, 4, 1)
    others = [number for number in range(1, 8) if number not in numbers]
    asked = phrases.rng.choice(numbers if phrases.chance(0.5) else others[:3])
    barred = phrases.chance(0.15)
    question = phrases.say(f"<ask_lane{'_barred' * barred}>", lane=phrases.lane(kind, asked))
    these = Description(tuple(Place(kind, (number,)) for number in numbers))
    every = Claim("Win", Description(places([kind])))
    answers: dict[str, tuple[bool, list[Act]]] = {
        "lanes_only": (asked in numbers, [Claim("Win", these), Signal.ONLY]),
        "lanes_but": (asked not in numbers, [every, Claim("NoWin", these)]),
        "lanes_any": (True, [every]),
    }
    style = phrases.weighted(dict(zip(answers, (4, 4, 1), strict=True)))
    wins, acts = answers[style]
    text = phrases.say(f"<{style}>", kind=kind, lanes=phrases.numbered_lanes(kind, numbers))
    return _answer(phrases, question, wins != barred, text, acts)


def about_directions(phrases: Phrases) -> Exchange:
    asked, kinds = phrases.rng.choice(DIRECTIONS), phrases.some(DIRECTIONS, 1, 1)
    these, must = Description(places(kinds)), phrases.chance(0.25)
    question = phrases.say(f"<ask_direction{'_must' * must}>", phrases.directions([asked]))
    style = phrases.weighted({"directions_only": 3, "directions_none": 1, "more_directions": 1})
    acts: list[Act] = [Claim("Win", these)]
    if style == "directions_none" and asked in kinds and not must:
        yes, acts = False, [Claim("NoWin", these)]
    elif style == "more_directions" and (asked in kinds) != must:
        yes = not must
    else:
        style, yes = "directions_only", kinds == [asked] if must else asked in kinds
        acts.append(Signal.ONLY)
    return _answer(
        phrases, question, yes, phrases.say(f"<{style}>", phrases.directions(kinds)), acts
    )


def _property_question(phrases: Phrases, name: str, value: str, idle: bool = False) -> str:
    words = {"name": phrases.say(f"<{name}>"), "one": value}
    cells = phrases.listed(some_cells(phrases), "and")
    return phrases.say(f"<ask_property{'_idle' * idle}>", words, cells=cells)


def about_properties(phrases: Phrases) -> Exchange:
    asked = phrases.rng.choice(list(KNOWN))
    name = asked if phrases.chance(0.33) else phrases.rng.choice(list(KNOWN))
    value, idle = phrases.rng.choice(KNOWN[name]), phrases.chance(0.15)
    shown = value if name == asked and not idle else phrases.rng.choice(KNOWN[asked])
    question = _property_question(phrases, asked, shown, idle)
    names = list(dict.fromkeys([name, *phrases.some(list(KNOWN), 1)][: phrases.rng.randint(1, 2)]))
    given = {"name": phrases.say(f"<{name}>"), "one": phrases.say(f"<{value}>")}
    other = name != asked
    answers: dict[str, tuple[bool, list[Act]]] = {
        "property_is": (not other, [Claim("Win", replace(THIS, same=(name,)))] * other),
        "value_is": (not other, [Claim("Win", replace(THIS, alike=(value,)))] * other),
        "properties_only": (
            asked in names,
            [Claim("Win", Description(same=tuple(names))), Signal.ONLY],
        ),
    }
    if not other:
        answers["property_never"] = (False, [Claim("NoWin", Description(same=(name,)))])
        answers["property_not"] = (False, [])
    style = phrases.rng.choice([*answers, "property_is", "value_is"])
    matters, acts = answers[style]
    text = phrases.say(f"<{style}>", phrases.properties(names), **given)
    return _answer(phrases, question, matters != idle, text, acts)


def about_length(phrases: Phrases) -> Exchange:
    asked, enough = phrases.rng.choice([3, 3, 4, 4, 5]), phrases.chance(0.5)
    rivals = [n for n in range(asked + 1 if enough else 3, 7) if n != asked]
    length = asked if phrases.chance(0.45) else phrases.rng.choice(rivals[:2])
    question = phrases.say("<ask_enough>" if enough else "<ask_length>", n=phrases.number(asked))
    acts = [Claim("Win", Description(lengths=(length,)))] * (length != asked)
    text = phrases.say("<length_is>", n=phrases.number(length))
    return _answer(phrases, question, length == asked, text, acts)


def about_read_back(phrases: Phrases) -> Exchange:
    """A correction, which is a no to "is that right?" and a yes to "did I miss anything?"."""
    rule = phrases.say(
        "<nouns> of <n> <pieces> of [one|the same] <names>",
        {**phrases.directions(phrases.some(DIRECTIONS, 1, 1)), **phrases.properties(["color"])},
        n=phrases.number(phrases.rng.randint(3, 5)),
    )
    asks_for_faults, missing = phrases.chance(0.4), phrases.chance(0.5)
    question = phrases.say(f"<summary> <ask_{'missed' if asks_for_faults else 'right'}>", rule=rule)
    about, what = located(phrases)
    if phrases.chance(0.4):
        name = phrases.rng.choice(list(KNOWN))
        about = replace(about, same=(name,))
        what += phrases.say(" <listed_after>", phrases.properties([name]))
    text = phrases.say("<missed>" if missing else "<mistaken>", what=what)
    claim = Claim("Win" if missing else "NoWin", about)
    return _answer(phrases, question, asks_for_faults, text, [claim])


def _yes_no_question(phrases: Phrases) -> str:
    return phrases.rng.choice([about_lanes, about_directions, about_properties])(phrases)[0]


def with_a_rule(phrases: Phrases) -> Exchange:
    """A plain answer, and then something else about the rules."""
    rule = single_rule(phrases)
    word, signal = phrases.weighted(
        {("yes", Signal.AFFIRM): 5, ("no", Signal.NEGATE): 3, ("shrug", Signal.UNKNOWN): 1}
    )
    joint = "[, but|. But]" if signal is Signal.UNKNOWN else "<and>"
    text = phrases.say(f"<{word}>{f'{joint} ' if rule.wins else ''}") + rule.text
    question = phrases.say("[<ask_undo>|<still> if I move it?|<still> one row higher?]")
    return question, text, [signal, *rule.acts]


def second_thoughts(phrases: Phrases) -> Exchange:
    words = {"yes": Signal.AFFIRM, "no": Signal.NEGATE, "shrug": Signal.UNKNOWN}
    first, last = phrases.rng.sample(list(words), 2)
    text = phrases.say("<changed>", first=phrases.say(f"<{first}>"), last=phrases.say(f"<{last}>"))
    return _yes_no_question(phrases), text, [words[last]]


def all_the_rules(phrases: Phrases) -> Exchange:
    """A whole statement, mostly when asked for a win, and sometimes in place of a yes or no."""
    styles = {rule_statement: 20, jumbled_facts: 6, lines_and_shapes: 5, two_lengths: 3}
    statement = phrases.weighted(styles | {all_but_some: 1.5})(phrases)
    first = statement.wins[0]
    question = phrases.say("[<ask_win>|<ask_win>|<ask_win>|<ask_win>|<ask_fix>|<ask_undo>]")
    if phrases.chance(0.9) or statement.wins[1:] or not set(statement.kinds) & {*DIRECTIONS}:
        return question, statement.text, statement.acts
    asked = phrases.rng.choice(DIRECTIONS)
    question = phrases.say("<ask_direction>", phrases.directions([asked]))
    yes = asked in statement.kinds and Description(places([asked])) not in statement.denials
    if not statement.owned and first.same and not statement.denials and phrases.chance(0.5):
        name = phrases.rng.choice(list(KNOWN))
        question = _property_question(phrases, name, KNOWN[name][0])
        yes = bool({name, ANY} & {*first.same})
    return _answer(phrases, question, yes, statement.text, statement.acts)


def like_before(phrases: Phrases) -> Exchange:
    rule: Statement = single_rule(phrases)
    text = phrases.say(f"<like>{'[, but|, except|, only now|.] ' if rule.wins else ''}") + rule.text
    return phrases.say("<ask_win>"), text, [Signal.LIKE, *rule.acts]


def one_rule(phrases: Phrases) -> Exchange:
    rule = losing_rule(phrases) if phrases.chance(0.15) else single_rule(phrases)
    return phrases.say("[<ask_win>|<ask_fix>|<ask_fix>|<ask_undo>]"), rule.text, rule.acts
