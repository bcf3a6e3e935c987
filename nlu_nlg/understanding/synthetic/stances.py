"""Composes replies that make no claim: idioms, echoes, double negatives, requests and noise."""

from string import ascii_lowercase

from nlu_nlg.mrl.acts import Signal
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.demonstrations import Exchange, some_cells
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, Given, Phrases

_TOPICS = ("place", "turn", "fewer", "undo", "need", "need", "meant", "whole")
_PLAIN = {"plain_yes": Signal.AFFIRM, "plain_no": Signal.NEGATE, "plain_shrug": Signal.UNKNOWN}
_REQUESTS = (Signal.UNDO, Signal.REPEAT, Signal.HELP, Signal.SHOW_RULES, Signal.PLAY, Signal.FINISH)
_KEYS = (
    "asdfghjkl;",
    "qwertyuiop",
    "zxcvbnm,./",
    "bcdfghjklmpqrstvwxz",
    ascii_lowercase,
    "#$%&*;/",
)


def _question(phrases: Phrases, topic: str, side: str) -> tuple[str, Given]:
    given: Given = {
        "name": phrases.say(f"<{phrases.rng.choice(list(KNOWN))}>"),
        "cell": phrases.cell,
        "cells": lambda: phrases.listed(some_cells(phrases), "and"),
        "lane": lambda: phrases.lane(phrases.rng.choice(DIRECTIONS[:2]), phrases.index()),
    }
    return phrases.say(f"<back><{topic}_asks_{side}>", given), given


def any_question(phrases: Phrases) -> str:
    return _question(phrases, phrases.rng.choice(_TOPICS), phrases.say("[pro|pro|con]"))[0]


def _dressed(phrases: Phrases, text: str, signal: Signal) -> str:
    before = "<before> " * phrases.chance(0.15)
    after = " <after>" * (phrases.chance(0.2) and signal is not Signal.UNKNOWN)
    return phrases.say(f"{before}<text>{after}", text=text)


def stance(phrases: Phrases) -> Exchange:
    """A statement that is a yes or a no, depending on which way the question was put."""
    topic, asked = phrases.rng.choice(_TOPICS), phrases.weighted({"pro": 3, "con": 2})
    said = phrases.say("[pro|con]")
    question, given = _question(phrases, topic, asked)
    general = topic in _TOPICS[:3] and asked == "pro" and phrases.chance(0.6)
    text = phrases.say(f"<{'wins' if general else topic}_{said}>", given)
    signal = Signal.AFFIRM if asked == said else Signal.NEGATE
    right, wrong = ("<yes>", "<no>") if asked == said else ("<no>", "<yes>")
    lead = phrases.weighted({"": 10, f"{right}, ": 2, f"{wrong}<pause> <oops> ": 1})
    return question, _dressed(phrases, phrases.say(lead) + text, signal), [signal]


def idiom(phrases: Phrases) -> Exchange:
    name = phrases.weighted(dict(zip(_PLAIN, (3, 3, 2), strict=True)))
    text = _dressed(phrases, phrases.say(f"<{name}>"), _PLAIN[name])
    return any_question(phrases), text, [_PLAIN[name]]


def request(phrases: Phrases) -> Exchange:
    signal = phrases.weighted(dict.fromkeys(_REQUESTS, 2) | {Signal.WHY: 1, Signal.MOVES: 0.5})
    text = phrases.say(f"<preface> <{signal.value.lower()}>")
    if signal is not Signal.MOVES and phrases.chance(0.15):
        word, answer = phrases.rng.choice([("yes", Signal.AFFIRM), ("no", Signal.NEGATE)])
        text = phrases.say(f"<{word}>[.|.|,|. Also,|. Now] ") + text
        return any_question(phrases), text, [answer, signal]
    question = phrases.say("[<ask_win>|<ask_where>|Your move.]")
    return any_question(phrases) if phrases.chance(0.6) else question, text, [signal]


def noise(phrases: Phrases) -> Exchange:
    """Mashed keys, or a number that answers nothing."""
    rng = phrases.rng
    keys = rng.choice(_KEYS)
    mashed = " ".join(
        "".join(rng.choices(keys, k=rng.randint(4, 9))) for _ in range(rng.randint(1, 2))
    )
    number = str(rng.choice([rng.randint(9, 99), rng.randint(100, 10 ** rng.randint(3, 7))]))
    text = rng.choice([mashed, mashed, keys[: rng.randint(4, 7)], number, number])
    return any_question(phrases), text, [Signal.OTHER]
