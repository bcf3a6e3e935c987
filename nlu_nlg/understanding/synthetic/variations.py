"""Makes new training rows from written ones, by changing words and their labels together.

Each change gives up, returning None, unless it can account for every word that it could affect.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from nlu_nlg.corpus import Row
from nlu_nlg.mrl import Meaning, Signal, parse
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.descriptions import ANY, Description, Place
from nlu_nlg.understanding.renaming import KNOWN, renamed, rewritten
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, NUMBERS, Phrases, polished
from nlu_nlg.understanding.synthetic.rules import Statement

ANSWERS = (Signal.AFFIRM, Signal.NEGATE, Signal.UNKNOWN)
_REQUESTS = ("Other", "Undo", "Repeat", "Help", "ShowRules", "Play", "Finish", "Why", "Unknown")
_BARE_ANSWER = re.compile(r"(yes|yeah|yep|yup|nope|nah|no)([,.!].{0,12}| \w+\W*)?", re.IGNORECASE)

# Wordings of the three directions that can stand in one another's place.
_DIRECTION_WORDS = (
    ("horizontally", "vertically", "diagonally"),
    ("horizontals", "verticals", "diagonals"),
    ("horizontal", "vertical", "diagonal"),
    ("rows", "columns", "diagonals"),
    ("across", "up and down", "on a slant"),
    ("sideways", "upright", "corner to corner"),
    ("side by side", "stacked", "slanted"),
)
_OTHER_DIRECTION_WORDS = re.compile(
    r"\b(row|col(?!ou?r)|diag|hor|ver(?!y|s)|up|down|flat|sl[ao]|stack|tower|top|bottom|left|right"
    r"|side|stand|level|angle|corner|way|direction|file|rank|acr|stair|long|both|two|l[iy]ing|pile)"
)
_OTHER_PROPERTY_WORDS = re.compile(
    r"\b(colou?r|shade|hue|red|yellow|black|white|your|ur|own|mine|size|big|small|large|little"
    r"|high|low|tall|short|height|form|circ|cylind|round|squar|shape|hol|flat|fill|solid|light"
    r"|dark|top|dimple|l[iy]ing)"
)


def _swapped(text: str, words: Mapping[str, str]) -> tuple[str, str]:
    """The text with words swapped, and the text without them."""
    pattern = re.compile(rf"\b({'|'.join(sorted(words, key=len, reverse=True))})\b")
    return pattern.sub(lambda found: words[found[0]], text), pattern.sub("", text)


def _descriptions(row: Row) -> list[Description]:
    return [claim.about for claim in parse(row.mrl).every(Claim)]


def _relabelled(row: Row, text: str, change: Callable[[Description], Description]) -> Row:
    return replace(row, text=text, mrl=str(rewritten(parse(row.mrl), change)))


def other_lengths(row: Row, rng: Random) -> Row | None:
    lengths = {n for about in _descriptions(row) for n in about.lengths}
    if not lengths or not lengths <= {3, 4, 5, 6}:
        return None
    if re.search(r"corner|cent|middle|square|block|(row|column|col|rank)s? \w", row.text) and (
        re.search(r"\((cells|span)|corners|centre|block|row\(|column\(", row.mrl)
    ):
        return None
    if not all(re.search(rf"\b({n}|{NUMBERS[n]})\b", row.text) for n in lengths):
        return None
    swaps = dict(zip((3, 4, 5, 6), rng.sample((3, 4, 5, 6), 4), strict=True))
    words = {form(a): form(b) for a, b in swaps.items() for form in (str, NUMBERS.__getitem__)}
    text = _swapped(row.text, words)[0]
    return _relabelled(row, text, lambda d: replace(d, lengths=tuple(swaps[n] for n in d.lengths)))


def other_directions(row: Row, rng: Random) -> Row | None:
    swaps = dict(zip(range(3), rng.sample(range(3), 3), strict=True))
    words = {forms[a]: forms[b] for forms in _DIRECTION_WORDS for a, b in swaps.items()}
    text, rest = _swapped(row.text, words)
    said = {
        kind
        for at, kind in enumerate(DIRECTIONS)
        if any(re.search(rf"\b{forms[at]}\b", row.text) for forms in _DIRECTION_WORDS)
    }
    meant = {str(place) for about in _descriptions(row) for place in about.patterns}
    if said != meant - {"block"} or _OTHER_DIRECTION_WORDS.search(rest.replace("in a row", "")):
        return None
    kinds = {Place(DIRECTIONS[a]): Place(DIRECTIONS[b]) for a, b in swaps.items()}
    return _relabelled(
        row, text, lambda d: replace(d, patterns=tuple(kinds.get(p, p) for p in d.patterns))
    )


def other_properties(row: Row, rng: Random) -> Row | None:
    """Swaps the properties in the question too, so that a yes stays a yes."""
    names = dict(zip(KNOWN, rng.sample(list(KNOWN), len(KNOWN)), strict=True))
    for name in KNOWN:
        names |= zip(KNOWN[name], rng.sample(KNOWN[names[name]], 2), strict=True)
    words = names | {"colour": names["color"]}
    (text, rest), (question, unasked) = _swapped(row.text, words), _swapped(row.question, words)
    meant = {word for d in _descriptions(row) for word in (*d.same, *d.alike, *d.only)} - {ANY}
    said = set(re.findall(r"[a-z]+", row.text.replace("colour", "color")))
    # "Square" is also a cell or a block, and "fill" a verb.
    two_ways = re.search(r"(?<!all )(?<!re )(?<!or )square|\bfill (a|the|up)", row.text)
    unclear = bool(_OTHER_PROPERTY_WORDS.search(rest)) or not meant <= said or "piece(" in row.mrl
    if parse(row.mrl).acts[0] in ANSWERS:
        unclear = unclear or bool(_OTHER_PROPERTY_WORDS.search(unasked.replace("your", "")))
        unclear = unclear or (rest != row.text) != (unasked != row.question)
    else:
        # A word that the label has no use for is in another sense: "it loses height".
        covered = {
            w for name, values in KNOWN.items() if meant & {name, *values} for w in (name, *values)
        }
        unclear = unclear or not said & set(names) <= covered
    if unclear or two_ways:
        return None
    return replace(row, text=text, question=question, mrl=str(renamed(parse(row.mrl), names)))


def with_an_exception(row: Row, rng: Random) -> Row | None:
    """A written statement of the rules, and a composed exception after it."""
    claims = parse(row.mrl).acts
    wins = [c.about for c in claims if isinstance(c, Claim) and c.verb == "Win"]
    if len(wins) != len(claims) or not (wins[0].lengths and wins[0].same):
        return None
    owned = row.fields.get("equipment") != "quarto"
    statement = Statement(Phrases(rng), owned, row.text.rstrip(".!"), wins)
    steps = [statement.deny_places, statement.deny_directions, statement.deny_properties]
    rng.choices([*steps, statement.extend], [3, 1, 1, 1.5])[0]()
    return replace(row, text=polished(statement.text), mrl=str(Meaning(tuple(statement.acts))))


def stands_alone(row: Row) -> bool:
    """Whether a reply means the same whatever was asked."""
    meaning = parse(row.mrl)
    return meaning.act in _REQUESTS and len(meaning.acts) == 1 and len(row.text.split()) > 1


def varied(row: Row, rng: Random, questions: Sequence[str], yes_no: Sequence[str]) -> Row:
    """The row, changed in the ways that it allows.

    Args:
        questions: Questions of any kind, and `yes_no` ones, for replies that fit any of them.
    """
    row = replace(row, text=row.text.lower(), question=row.question.lower())
    meaning = parse(row.mrl)
    if stands_alone(row) and rng.random() < 0.6:
        return replace(row, question=rng.choice(yes_no if meaning.act == "Unknown" else questions))
    if meaning.acts[0] in ANSWERS:
        if len(meaning.acts) == 1 and _BARE_ANSWER.fullmatch(row.text) and rng.random() < 0.3:
            leads_with_yes = row.text[0] == "y"
            if meaning.acts[0] is (Signal.AFFIRM if leads_with_yes else Signal.NEGATE):
                return replace(row, question=rng.choice(yes_no))
        return (rng.random() < 0.5 and other_properties(row, rng)) or row
    changes = {other_lengths: 0.4, other_directions: 0.5, other_properties: 0.5}
    for change, probability in (changes | {with_an_exception: 0.2}).items():
        row = (rng.random() < probability and change(row, rng)) or row
    return row
