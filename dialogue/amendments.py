"""Works out what a teacher left unsaid from what they said before.

These guesses rewrite the MRL before it goes into the transcript, so a saved lesson never depends
on them. What one message settles by itself is left to `nlu_nlg.mrl.grounding`.
"""

from collections.abc import Sequence
from dataclasses import fields, replace

from dialogue.evidence import Board
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal, places
from nlu_nlg.mrl.acts import Act, Ambiguous, Claim
from nlu_nlg.mrl.descriptions import ANY, LINE_KINDS, Description, Place
from nlu_nlg.mrl.grounding import THIS, stated_rulebook
from nlu_nlg.summary.claims import claims_for

_LIKELIER_SENSE = {"square": Place("block"), "row": Place("line")}
_PART_OF_A_RULE = (Signal.AFFIRM, Signal.NEGATE, Signal.ONLY, Signal.LIKE)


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
            if (says_where and not is_rule) or about.patterns in ((), (THIS,)):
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
    first = next(i for i, act in enumerate(answer.acts) if isinstance(act, Claim))
    return Meaning((*acts, *answer.acts[first + 1 :]))


def _names_no_place(about: Description) -> bool:
    return set(about.patterns) <= {Place("line"), THIS}


def _is_bare_length(about: Description) -> bool:
    return bool(about.lengths) and _names_no_place(about)


def _is_bare_property(about: Description) -> bool:
    return bool(about.same) and about == Description(same=about.same)


def in_context(
    meaning: Meaning, known: Rulebook, earlier: Sequence[Meaning], corrects: bool
) -> Meaning:
    """The meaning with the rules so far worked in.

    Args:
        earlier: What the lesson has learned from.
        corrects: It says that the agent's rules are wrong. Then "five" takes the place of four,
            and rules that add nothing are meant to be the only ones.
    """
    equipment, grid = known.equipment, known.equipment.grid
    wins = [win for win in known.wins if win.outcome == "win"]
    lines = {(kind, w.cells.bit_count()) for w in wins if (kind := places.line_kind(grid, w.cells))}
    said = [c.about for one in earlier for c in one.every(Claim) if c.verb in ("Win", "Show")]
    claims = meaning.every(Claim)
    names_a_property = any(c.about.same or c.about.alike or c.about.only for c in claims)
    acts: list[Act] = []
    for act in meaning.acts:
        if isinstance(act, Claim) and act.verb in ("Win", "Lose") and not names_a_property:
            act = Claim(act.verb, _with_known_sharing(act, wins, said, len(equipment.properties)))
        if not (
            isinstance(act, Claim) and act.verb == "Win" and _is_bare_length(act.about) and lines
        ):
            acts.append(act)
            continue
        directions = tuple(Place(kind) for kind, _ in sorted(lines))
        acts.append(Claim("Win", replace(act.about, patterns=directions)))
        others = tuple({length for _, length in lines} - set(act.about.lengths))
        if others and corrects:
            acts.append(Claim("NoWin", Description(lengths=others)))
    stated = [claim.about for claim in claims if claim.verb == "Win"]
    if not stated or Signal.ONLY in meaning:
        return Meaning(tuple(acts))
    outgrown = _outgrown(stated, lines) if corrects else []
    # A longer line mends one direction. Several, with their property, state the rules anew.
    restates = names_a_property and sum(len(about.patterns) for about in stated) > 1
    if len(stated) == len(claims) and (restates or not outgrown):
        bare = all(map(_is_bare_property, stated))
        is_first = not any(a.same or a.alike or a.only or a.pieces for a in said)
        is_first &= Signal.AFFIRM not in meaning
        if (bare and is_first) or (corrects and _adds_nothing(stated, wins, bare, known)):
            return Meaning((*acts, Signal.ONLY))
    return Meaning((*acts, *outgrown))


def _outgrown(stated: list[Description], lines: set[tuple[str, int]]) -> list[Claim]:
    """ "No, columns need five" ends the shorter columns, and leaves the other directions alone."""
    denials = []
    for kind, length in sorted(lines):
        is_longer: dict[Description, bool] = {}
        for about in (about for about in stated if not _is_bare_length(about)):
            for place in about.patterns:
                if kind in places.DIRECTIONS.get(place.kind, ()):
                    old = Description(
                        (place if place.arguments else Place(kind),),
                        lengths=(length,),
                        within=about.within,
                        touching=about.touching,
                    )
                    needs_more = length < min(about.lengths, default=0)
                    is_longer[old] = is_longer.get(old, True) and needs_more
        denials += [Claim("NoWin", old) for old, gone in is_longer.items() if gone]
    return denials


def reworded(said: Meaning, fix: Sequence[Claim]) -> Meaning:
    """ "Sorry, I meant the bottom row": what was said, with the one part that is mended.

    Anything but a lone place, length or property with one place to go stands by itself.
    """
    verb, new = fix[0].verb, fix[0].about
    given = [part.name for part in fields(new) if getattr(new, part.name)]
    if len(fix) > 1 or verb != "Win" or len(given) != 1:
        return Meaning(tuple(fix))
    (part,) = given

    def holds_the_slip(claim: Claim) -> bool:
        old = getattr(claim.about, part)
        if not old or old == getattr(new, part):
            return False
        if part != "patterns":
            return claim.verb != "NoWin"
        is_rule = any(map(places.is_general, new.patterns))
        if claim.verb == "NoWin" and (is_rule or old[0].kind != new.patterns[0].kind):
            return False
        return len(old) == len(new.patterns) and any(map(places.is_general, old)) == is_rule

    slips = list(filter(holds_the_slip, said.every(Claim)))
    if len(slips) != 1:
        return Meaning(tuple(fix))
    mended = Claim(slips[0].verb, replace(slips[0].about, **{part: getattr(new, part)}))
    kept = (act for act in said.acts if isinstance(act, Claim) or act in _PART_OF_A_RULE)
    return Meaning(tuple(mended if act == slips[0] else act for act in kept))


def displaced(correction: Meaning, known: Rulebook) -> str | None:
    """The property that "no, colour" may have been meant to replace, and not to join."""
    claims, used = correction.statements, {win.shared for win in known.wins}
    if Signal.ONLY in correction or len(claims) != 1 or len(used) != 1:
        return None
    verb, about = claims[0].verb, claims[0].about
    is_new = verb == "Win" and _is_bare_property(about) and not {*used, ANY} & set(about.same)
    return used.pop() if is_new else None


def _with_known_sharing(
    claim: Claim, wins: list[Win], said: list[Description], properties: int
) -> Description:
    """The reasoner finds a new win's properties, but not its values, nor those of a loss."""
    about = claim.about
    if about.pieces:
        return about
    if wins and claim.verb == "Win" and all(win.value for win in wins):
        return replace(about, only=tuple(win.value for win in wins if win.value))
    if wins and claim.verb == "Lose" and properties > 1:
        return replace(about, same=tuple(win.shared for win in wins))
    if not wins:
        return replace(about, same=tuple(p for a in said if _is_bare_property(a) for p in a.same))
    return about


def _adds_nothing(stated: list[Description], wins: list[Win], bare: bool, known: Rulebook) -> bool:
    if bare:
        return {name for about in stated for name in about.same} < {win.shared for win in wins}
    is_whole = all(
        about.lengths and not _is_bare_length(about) and all(map(places.is_general, about.patterns))
        for about in stated
    )
    if not is_whole:
        return False
    told = stated_rulebook(Meaning(tuple(Claim("Win", a) for a in stated)), known.equipment).wins
    return all(Board(win.cells, frozenset([win.shared])).wins_by(wins) for win in told)


def variant(base: Rulebook, changes: Meaning) -> tuple[Meaning, Meaning | None]:
    """ "Like my last game, but…": the old rules as now meant, and the changes still to make.

    A bare length or property takes the place of the old one. Anything else is added.
    """
    old, rest = list(claims_for(base)), []
    for act in changes.acts:
        if act in (Signal.LIKE, Signal.AFFIRM, Signal.NEGATE):
            continue
        about = act.about if isinstance(act, Claim) and act.verb == "Win" else None
        if about is None or not _names_no_place(about):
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
