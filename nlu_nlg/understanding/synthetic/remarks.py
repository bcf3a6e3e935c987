"""Composes replies that name a place or a rule, but whose act is not simply to state it."""

from dataclasses import replace

from nlu_nlg.mrl.acts import Act, Claim, Signal
from nlu_nlg.mrl.descriptions import Description
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.demonstrations import THIS, Exchange, located, quiz
from nlu_nlg.understanding.synthetic.games import rule_statement, single_rule
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, Phrases
from nlu_nlg.understanding.synthetic.rules import places
from nlu_nlg.understanding.synthetic.stances import any_question


def mend(phrases: Phrases) -> Exchange:
    """ "Sorry, I meant the bottom row", whatever has been asked since."""
    question = phrases.say("[<ask_win>|<ask_where>|<asked>]", asked=any_question(phrases))
    if phrases.chance(0.2) and (rule := single_rule(phrases)).wins:
        return question, phrases.say("<taken_back>[.|,] ") + rule.text, [Signal.UNDO, *rule.acts]
    name, length = phrases.rng.choice(list(KNOWN)), phrases.rng.randint(3, 6)
    value, kinds = phrases.rng.choice(KNOWN[name]), phrases.some(DIRECTIONS, 2, 1)
    parts = [
        (Description(lengths=(length,)), phrases.number(length)),
        (Description(alike=(value,)), phrases.say(f"all <{value}>")),
        (Description(same=(name,)), phrases.say("<sames>", phrases.properties([name]))),
        (Description(places(kinds)), phrases.say("<plurals>", phrases.directions(kinds))),
    ]
    about, what = phrases.rng.choice(parts) if phrases.chance(0.5) else located(phrases)
    return question, phrases.say("<mend>", what=what), [Signal.UNDO, Claim("Win", about)]


def before_a_rule(phrases: Phrases) -> Exchange:
    """Talk of the moves or a request, and then a rule."""
    signal = phrases.weighted({Signal.MOVES: 5, Signal.WHY: 1, Signal.SHOW_RULES: 1})
    rule = (rule_statement if signal is Signal.MOVES else single_rule)(phrases)
    text = phrases.say(f"<{signal.value.lower()}>[.|.|, and] ") + rule.text
    # Without a win, the rule is a bare "unless…", which needs one before it.
    return phrases.say("<ask_win>"), text, [signal, *rule.acts] if rule.wins else []


def answer_and_quiz(phrases: Phrases) -> Exchange:
    word, signal = phrases.rng.choice([("yes", Signal.AFFIRM), ("no", Signal.NEGATE)])
    _, text, acts = quiz(phrases)
    question = phrases.say("[<ask_undo>|<still> if I move it?|<still> one row higher?]")
    return question, phrases.say(f"<{word}>[.|.|,|. Now,] ") + text, [signal, *acts]


def move_in_words(phrases: Phrases) -> Exchange:
    """At the table a place is a move, unless it is said to win."""
    lane = phrases.lane(phrases.weighted({"row": 1, "column": 3}), phrases.index())
    sides = {"high": phrases.say("[top|bottom]"), "side": phrases.say("[left|right]")}
    spot = phrases.say("[<lane>|<lane>|<corner_region>|<centre_region>|<beside>]", sides, lane=lane)
    if phrases.chance(0.8):
        return "Your move.", phrases.say("<my_move>", spot=spot), [Signal.MOVES]
    about, what = located(phrases)
    return "Your move.", phrases.say("<what> <counts> <too>", what=what), [Claim("Win", about)]


def unturned(phrases: Phrases) -> Exchange:
    acts: list[Act] = [Claim("NoWin", replace(THIS, turned=True))]
    text = phrases.say("<unturned>")
    if phrases.chance(0.5):
        text = phrases.say("<slid><but> ") + text
        acts.insert(0, Claim("Win", replace(THIS, anywhere=True)))
    return phrases.say("[<ask_where>|<ask_fix>]"), text, acts
