"""Draws composed training rows of every kind."""

from collections.abc import Callable, Mapping
from random import Random

from nlu_nlg.corpus import Row
from nlu_nlg.mrl import Meaning
from nlu_nlg.understanding.synthetic import answers, demonstrations, listings, remarks, stances
from nlu_nlg.understanding.synthetic.phrases import Phrases, polished

Shares = Mapping[Callable[[Phrases], demonstrations.Exchange], float]

# Rows whose difficulty is in building the MRL.
DESCRIPTIONS: Shares = {
    answers.all_the_rules: 24,
    answers.one_rule: 4,
    answers.with_a_rule: 4,
    answers.like_before: 2,
    demonstrations.demonstration: 12,
    demonstrations.any_lane_or_one: 3,
    demonstrations.piece_by_piece: 4,
    demonstrations.placements: 4,
    demonstrations.where_else: 5,
    demonstrations.which_directions: 2,
    demonstrations.which_angles: 1,
    demonstrations.quiz: 1.5,
    listings.several_places: 7,
    listings.several_ways: 7,
    listings.along_a_lane: 6,
}
# Rows whose difficulty is in telling the act.
JUDGEMENTS: Shares = {
    answers.about_lanes: 8,
    answers.about_directions: 6,
    answers.about_properties: 8,
    answers.about_length: 4,
    answers.about_read_back: 3,
    answers.second_thoughts: 2,
    stances.stance: 22,
    stances.idiom: 10,
    stances.request: 13,
    stances.noise: 2,
    remarks.mend: 5,
    remarks.before_a_rule: 2,
    remarks.answer_and_quiz: 1,
    remarks.move_in_words: 3,
    remarks.unturned: 1,
}


def composed(count: int, rng: Random, shares: Shares | None = None) -> list[Row]:
    phrases = Phrases(rng)
    shares = shares or {**DESCRIPTIONS, **JUDGEMENTS}
    rows: list[Row] = []
    while len(rows) < count:
        question, text, acts = phrases.weighted(shares)(phrases)
        if acts:
            rows.append(Row(polished(text), str(Meaning(tuple(acts))), polished(question)))
    return rows
