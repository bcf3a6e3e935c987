"""Tells the rows that state all the rules from other replies, and gives their rulebooks."""

from games.equipment import load_equipment
from games.errors import InputError
from games.rulebook import Win
from nlu_nlg.corpus import Row
from nlu_nlg.mrl import parse
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.grounding import stated_rulebook
from nlu_nlg.mrl.places import is_general


def wins_in(mrl: str, row: Row) -> frozenset[Win]:
    """The rulebook that a reading of `row` states; empty if it cannot be put on the board."""
    equipment = row.equipment or load_equipment("quarto")
    try:
        return stated_rulebook(parse(mrl), equipment).wins
    except InputError:
        return frozenset()


def stated_wins(row: Row) -> frozenset[Win]:
    """The rulebook of a row that states the rules in general terms; else nothing."""
    meaning = parse(row.mrl)
    wins = [claim.about for claim in meaning.every(Claim) if claim.verb == "Win"]
    general = any((w.same or w.only) and any(map(is_general, w.patterns)) for w in wins)
    return wins_in(row.mrl, row) if general and meaning.act == "Inform" else frozenset()
