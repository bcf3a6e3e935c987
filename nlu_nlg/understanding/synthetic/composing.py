"""Draws composed training rows of every kind."""

from random import Random

from nlu_nlg.corpus import Row
from nlu_nlg.mrl import Meaning
from nlu_nlg.understanding.synthetic import answers, demonstrations, stances
from nlu_nlg.understanding.synthetic.phrases import Phrases, polished

_SHARES = {
    answers.all_the_rules: 30,
    answers.one_rule: 3,
    answers.with_a_rule: 4,
    answers.like_before: 1,
    answers.about_lanes: 7,
    answers.about_directions: 5,
    answers.about_properties: 7,
    answers.about_length: 3,
    answers.about_read_back: 3,
    answers.second_thoughts: 1.5,
    demonstrations.demonstration: 12,
    demonstrations.piece_by_piece: 3.5,
    demonstrations.which_angles: 1,
    demonstrations.placements: 3,
    demonstrations.where_else: 5,
    demonstrations.which_directions: 2,
    demonstrations.quiz: 1,
    stances.stance: 22,
    stances.idiom: 9,
    stances.noise: 1.5,
}


def composed(count: int, rng: Random) -> list[Row]:
    phrases = Phrases(rng)
    rows: list[Row] = []
    while len(rows) < count:
        question, text, acts = phrases.weighted(_SHARES)(phrases)
        if acts:
            rows.append(Row(polished(text), str(Meaning(tuple(acts))), polished(question)))
    return rows
