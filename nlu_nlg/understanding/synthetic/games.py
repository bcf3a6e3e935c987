"""Invents a game, or one rule of it, and has a teacher state it."""

from dataclasses import replace

from nlu_nlg.mrl.acts import Ambiguous, Signal
from nlu_nlg.mrl.descriptions import ANY, Description
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, Given, Phrases
from nlu_nlg.understanding.synthetic.rules import LENGTHS, Sharing, Statement, places


def rule_statement(phrases: Phrases) -> Statement:
    """All the rules of an invented game, in one message."""
    statement = Statement(phrases, owned=phrases.chance(0.45)).begin()
    if phrases.chance(0.05):
        statement.confine()
    elif phrases.chance(0.35):
        statement.extend()
    elif phrases.chance(0.04):
        statement.add("square_or")
        statement.rest.append(Ambiguous("square"))
    return _qualified(statement)


def _qualified(statement: Statement) -> Statement:
    """The statement with some exceptions, and some chatter around it."""
    phrases = statement.phrases
    steps = [
        (0.25, statement.deny_directions),
        (0.25, statement.deny_properties),
        (0.1, statement.deny_values),
        (0.33, statement.deny_places),
        (0.04, statement.deny_places),
        (0.04, statement.add_loss),
        (0.03, statement.add_unsupported),
    ]
    for probability, step in phrases.rng.sample(steps, len(steps)):
        before = statement.text
        if phrases.chance(probability):
            step()
        # An exception that is a sentence of its own may as well come first.
        added = statement.text.removeprefix(before)
        if added.startswith(". ") and step.__name__.startswith("deny") and phrases.chance(0.4):
            statement.text = added[2:] + phrases.say("<otherwise> ") + before
    if phrases.chance(0.15):
        statement.text += phrases.say("[.|.|,] <only>")
        statement.rest.append(Signal.ONLY)
    opener, closer = "<opener> " * phrases.chance(0.25), ". <closer>" * phrases.chance(0.15)
    statement.text = phrases.say(f"{opener}<text>{closer}[.|]", text=statement.text)
    return statement


def lines_and_shapes(phrases: Phrases) -> Statement:
    """Shapes named in one breath with the lines, or before them."""
    statement = Statement(phrases, owned=phrases.chance(0.45))
    kinds, length = statement.some_directions(), phrases.weighted(LENGTHS)
    sharing = Sharing.draw(phrases, statement.owned)
    shapes, text = phrases.shapes(phrases.weighted({1: 4, 2: 1}))
    names = [text, *(phrases.say(f"a <{kind}_noun>") for kind in kinds)]
    patterns = phrases.listed(phrases.rng.sample(names, len(names)))
    words = {**phrases.directions(kinds), **statement.pieces(phrases.number(length), sharing)}
    frame = "mixed_patterns" if length == 4 and phrases.chance(0.7) else "shapes_first"
    statement.add(frame, words, shapes=text, patterns=patterns)
    about = replace(sharing.about, patterns=(*places(kinds), *shapes), lengths=(length,))
    statement.wins.append(about)
    return _qualified(statement) if phrases.chance(0.4) else statement


def jumbled_facts(phrases: Phrases) -> Statement:
    """One fact to a sentence, in any order."""
    statement = Statement(phrases, owned=phrases.chance(0.4))
    kinds, length = statement.some_directions(), phrases.weighted(LENGTHS)
    sharing = Sharing.draw(phrases, statement.owned)
    about = replace(sharing.about, patterns=places(kinds), lengths=(length,))
    words = statement.pieces(phrases.number(length), sharing)
    facts = [phrases.say("<fact_length>", words), phrases.say("[<clause>|<after>]", words)]
    spare = [name for name in KNOWN if name not in about.same]
    if not statement.owned and about.same and ANY not in about.same and phrases.chance(0.3):
        name = phrases.rng.choice(spare)
        facts[1] += phrases.say(". <fact_more_property>", phrases.properties([name]))
        about = replace(about, same=(*about.same, name))
    for group in [[kind] for kind in kinds] if phrases.chance(0.6) else [kinds]:
        facts.append(phrases.say("<fact_wins>", phrases.directions(group)))
    if phrases.chance(0.25):
        shapes, text = phrases.shapes()
        facts.append(phrases.say("<fact_shapes>", shapes=text))
        about = replace(about, patterns=(*about.patterns, *shapes))
    statement.wins.append(about)
    for kind in statement.unsaid if phrases.chance(0.6) else ():
        facts.append(phrases.say("<fact_fails>", phrases.directions([kind])))
        statement.deny(Description(places([kind])))
    statement.text = phrases.say("[. |. |. |, |; ]").join(phrases.rng.sample(facts, len(facts)))
    if phrases.chance(0.3):
        statement.deny_places()
    return statement


def losing_rule(phrases: Phrases) -> Statement:
    """A game that is played to avoid a line."""
    statement = Statement(phrases, owned=phrases.chance(0.5))
    kinds, length = statement.some_directions(), phrases.weighted(LENGTHS)
    sharing = Sharing.draw(phrases, statement.owned)
    pieces = statement.pieces(phrases.number(length), sharing)
    statement.add("losing", {**phrases.directions(kinds), **pieces})
    statement.losses.append(replace(sharing.about, patterns=places(kinds), lengths=(length,)))
    return statement


def two_lengths(phrases: Phrases) -> Statement:
    """Lines whose length depends on their direction."""
    statement = Statement(phrases, owned=phrases.chance(0.7))
    kinds, cut = (
        phrases.rng.sample(DIRECTIONS, phrases.rng.choice([2, 3, 3])),
        phrases.rng.randint(1, 2),
    )
    groups = kinds[: min(cut, len(kinds) - 1)], kinds[min(cut, len(kinds) - 1) :]
    sharing = Sharing.draw(phrases, statement.owned)
    given: Given = {}
    for prefix, group, length in zip(
        ("", "other_"), groups, phrases.rng.sample(range(3, 7), 2), strict=True
    ):
        words = {**phrases.directions(group), **statement.pieces(phrases.number(length), sharing)}
        given = {**given, **{prefix + name: phrase for name, phrase in words.items()}}
        statement.wins.append(replace(sharing.about, patterns=places(group), lengths=(length,)))
    statement.add("paired", given)
    return statement


def all_but_some(phrases: Phrases) -> Statement:
    """Any property will do, except those that are named."""
    statement = Statement(phrases, owned=False)
    kinds, length = statement.some_directions(), phrases.weighted(LENGTHS)
    names = phrases.some(list(KNOWN), 3, 1)
    words = {**phrases.directions(kinds), **phrases.properties(names)}
    statement.add("but_one", words, bare=phrases.say(f"{phrases.number(length)} <pieces>"))
    statement.wins.append(Description(places(kinds), lengths=(length,), same=(ANY,)))
    statement.deny(Description(same=tuple(names)))
    return statement


def single_rule(phrases: Phrases) -> Statement:
    """One addition or exception, as it might be volunteered at any time."""
    statement = Statement(phrases, owned=False)
    style = phrases.weighted({"directions": 3, "shapes": 2, "properties": 2, "denial": 6})
    if style == "directions":
        kinds = phrases.some(DIRECTIONS, 3, 1)
        statement.add("more_directions", phrases.directions(kinds))
        statement.wins.append(Description(places(kinds)))
    elif style == "shapes":
        shapes, text = phrases.shapes()
        statement.add("more_shapes", shapes=text)
        statement.wins.append(Description(tuple(shapes)))
    elif style == "properties":
        names = phrases.some(list(KNOWN), 3, 1)
        statement.add("more_properties", phrases.properties(names))
        statement.wins.append(Description(same=tuple(names)))
    else:
        denials = [statement.deny_directions, statement.deny_properties, statement.deny_places]
        phrases.rng.choices([*denials, statement.deny_values], [1, 1, 3, 1])[0]()
    return statement
