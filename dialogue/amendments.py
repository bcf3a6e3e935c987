"""Puts together what a teacher says in two goes."""

from dataclasses import replace

from games.rulebook import Rulebook
from nlu_nlg.mrl import Meaning, Signal, places
from nlu_nlg.mrl.acts import Act, Ambiguous, Claim
from nlu_nlg.mrl.descriptions import LINE_KINDS, Description, Place
from nlu_nlg.mrl.grounding import THIS
from nlu_nlg.summary.claims import claims_for

_LIKELIER_SENSE = {"square": Place("block"), "row": Place("line")}


def disambiguated(meaning: Meaning) -> Meaning:
    """The meaning with each ambiguous word in its likelier sense, for the teacher to confirm."""
    return Meaning(
        tuple(
            Claim("Win", Description((_LIKELIER_SENSE[act.word],)))
            if isinstance(act, Ambiguous)
            else act
            for act in meaning.acts
        )
    )


def completed(partial: Meaning, answer: Meaning) -> Meaning:
    """A message that lacked its cells or its length, with the answer to "where?" worked in."""
    given = next((c.about for c in answer.every(Claim) if c.verb in ("Win", "Show")), None)
    if given is None:
        return answer
    says_where = any(p.kind != "line" for p in given.patterns) or bool(given.pieces)
    acts: list[Act] = []
    for act in partial.acts:
        if isinstance(act, Claim) and act.verb in ("Win", "Lose"):
            about = act.about
            is_rule = any(map(places.is_general, about.patterns))
            if says_where and not is_rule:
                about = replace(about, patterns=given.patterns, pieces=given.pieces)
            elif says_where:
                acts.append(Claim("Win", given))
            about = replace(
                about,
                lengths=about.lengths or given.lengths,
                same=about.same or given.same,
                alike=about.alike + given.alike,
            )
            act = Claim(act.verb, about)
        acts.append(act)
    return Meaning(tuple(acts))


def variant(base: Rulebook, changes: Meaning) -> tuple[Meaning, Meaning | None]:
    """ "Like my last game, but…": the old rules as now meant, and the changes still to make.

    A bare length or property takes the place of the old one. Anything else is added.
    """
    old, rest = list(claims_for(base)), []
    for act in changes.acts:
        if act in (Signal.LIKE, Signal.AFFIRM, Signal.NEGATE):
            continue
        about = act.about if isinstance(act, Claim) and act.verb == "Win" else None
        if about is None or not set(about.patterns) <= {Place("line"), THIS}:
            rest.append(act)
            continue
        for index, claim in enumerate(old):
            is_line = any(p.kind in LINE_KINDS for p in claim.about.patterns)
            lengths = about.lengths if is_line and about.lengths else claim.about.lengths
            same = about.same or claim.about.same
            old[index] = Claim(claim.verb, replace(claim.about, lengths=lengths, same=same))
    if not any(isinstance(act, Claim) for act in rest):
        rest = [act for act in rest if act is not Signal.ONLY]
    return Meaning(tuple(old)), Meaning(tuple(rest)) if rest else None
