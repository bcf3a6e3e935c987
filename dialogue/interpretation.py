"""Turns a reply into facts, given the question that it answers and the lesson so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dialogue import evidence
from dialogue.demonstrations import demonstration
from dialogue.evidence import Board, Fact, Listed, Question, Reviewed, Shown, Told
from dialogue.provisos import Provisos
from dialogue.questions import board_asked, candidates, subject
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Win
from nlu_nlg.mrl import Meaning, Signal, places
from nlu_nlg.mrl.acts import Claim, Confirm, Inform, ReadBack, Request
from nlu_nlg.mrl.descriptions import LINE_KINDS
from nlu_nlg.mrl.geometry import moved, rotated
from nlu_nlg.mrl.grounding import (
    THIS,
    Context,
    Incomplete,
    Selection,
    Statement,
    ground,
    in_its_terms,
    select,
)
from nlu_nlg.mrl.topics import Orientation, Rotate


@dataclass(frozen=True)
class Situation:
    """What a reply is read against.

    Attributes:
        taught: The boards that have been shown or said to win.
        demonstrations: How many of them were demonstrations.
        this: What "this" means when the question has no board of its own.
    """

    equipment: Equipment
    question: Question | None
    taught: Sequence[Board] = ()
    demonstrations: int = 0
    this: int | None = None
    provisos: Provisos | None = None

    def context(self) -> Context:
        grid, question = self.equipment.grid, self.question
        board = question and (
            board_asked(question, self.equipment) or subject(question, self.equipment)
        )
        this = board.cells if board else self.this
        # A board that the agent made up, such as one with a piece removed, sets no length.
        line = next((b.cells for b in reversed(self.taught) if places.line_kind(grid, b.cells)), 0)
        return Context(self.equipment, this, line.bit_count() or None)

    @property
    def has_rules(self) -> bool:
        return bool(self.taught or (self.provisos and self.provisos.losses))

    @property
    def wants_a_win(self) -> bool:
        return self.question is None or self.question.act in (Signal.NEW_WIN, Signal.WHERE)

    @property
    def is_narrow(self) -> bool:
        """Whether the question was about one board or one demonstration."""
        return self.question is not None and isinstance(self.question.act, Confirm | Request)


def interpret(meaning: Meaning, situation: Situation) -> tuple[Fact, ...]:
    """The facts in a reply. Raises an `InputError` if it cannot be put on the board."""
    question, claims = situation.question, meaning.statements
    claims = in_its_terms(claims, situation.equipment)
    facts: list[Fact] = []
    claims = _take_demonstrations(claims, situation, facts)
    statement = Statement()
    if claims:
        context = situation.context()
        if shown := [f.demonstration.cells for f in facts if isinstance(f, Shown)]:
            is_line = places.line_kind(situation.equipment.grid, shown[0])
            length = shown[0].bit_count() if is_line else context.length
            context = replace(context, this=shown[0], length=length)
        elif Signal.NEGATE in meaning and _looks_back(claims, context, situation):
            start = subject(question, situation.equipment) if question else None
            context = replace(context, this=start.cells if start else situation.this)
        statement = ground(claims, context)
        _refuse_single_cells(statement)
    told = statement.wins
    if question and isinstance(question.act, Request):
        told = _take_list(meaning, statement, situation, facts)
    elif question and isinstance(question.act, ReadBack):
        if review := _review(meaning, statement, question, situation.equipment):
            facts.append(review)
    elif Signal.AFFIRM in meaning or Signal.NEGATE in meaning:
        facts += _yes_or_no(Signal.AFFIRM in meaning, bool(claims or facts), situation)
    elif Signal.UNKNOWN in meaning and situation.wants_a_win and situation.has_rules:
        facts += [evidence.Exhausted()] if question else []
    facts += _left_out(meaning, claims, statement, situation, facts)
    facts += (Told(one, True, firm=not one.vague) for one in told if one != Selection())
    facts += (Told(one, False) for one in statement.non_wins)
    facts += _losses_denied(statement, situation)
    if statement.losses:
        facts.append(evidence.Loses(statement.losses))
    if situation.provisos and situation.provisos.barred:
        facts += (evidence.Valued(*one, counts=True) for one in statement.allowed)
    facts += (evidence.Valued(*one, counts=False) for one in statement.barred)
    return tuple(facts)


def _looks_back(claims: list[Claim], context: Context, situation: Situation) -> bool:
    """Whether "this", said after a no, is the demonstration and not the board just refused."""
    here = [claim for claim in claims if claim.about.patterns in ((), (THIS,))]
    if not here or not situation.this or any(c.verb != "Win" and not c.about.turned for c in here):
        return False
    lacks_a_piece = (context.this or 0).bit_count() < situation.this.bit_count()
    return lacks_a_piece or not all(claim.about.same for claim in here)


def _losses_denied(statement: Statement, situation: Situation) -> Iterator[Fact]:
    """In a correction, a denial of what was only ever said to lose means that it does not lose."""
    asked = situation.question and situation.question.act
    corrects = asked in (None, Signal.CORRECTION) or isinstance(asked, ReadBack)
    losses = situation.provisos.losses if corrects and situation.provisos else {}
    for denial in statement.non_wins if losses else ():
        if denial.placements and not denial.placements & {b.cells for b in situation.taught}:
            for cells in sorted(denial.placements & {loss.cells for loss in losses}):
                yield Told(replace(denial, placements=frozenset([cells])), False)


def _refuse_single_cells(statement: Statement) -> None:
    for one in statement.wins:
        if any(cells.bit_count() < 2 for cells in one.placements or ()):
            raise InputError("A win needs at least two cells, so please name them all.")


def _take_demonstrations(
    claims: list[Claim], situation: Situation, facts: list[Fact]
) -> list[Claim]:
    """Add the claims that each show one win to `facts`, and return those that state rules."""
    equipment, rules = situation.equipment, []
    for claim in claims:
        about = claim.about
        if claim.verb == "Show" and about.pieces:
            shown = [equipment.grid.mask(piece.cell for piece in about.pieces)]
        elif claim.verb in ("Win", "Show") and situation.wants_a_win:
            claim = replace(claim, verb="Win")
            shown = _placements_shown(claim, claims, situation)
            if not shown or about.same or about.only or about.anywhere or about.turned:
                rules.append(claim)
        else:
            rules.append(claim)
            continue
        for cells in shown:
            number = situation.demonstrations + len(facts) + 1
            facts.append(Shown(demonstration(claim, cells, number, equipment)))
    return rules


def _placements_shown(claim: Claim, claims: list[Claim], situation: Situation) -> list[int]:
    """The placements of a claim whose patterns each name exactly one."""
    about = replace(claim.about, anywhere=False, turned=False)
    if about.within or about.touching or any(map(places.is_general, about.patterns)):
        return []
    if not (about.patterns or about.pieces):
        if about.alike and len(claims) == 1:
            raise Incomplete("I can't tell which cells you mean.")
        return []
    if THIS in about.patterns and claim.about != about:
        return []
    context = situation.context().given(claims)
    found = sorted(cells for one in select(about, context) for cells in one.placements or ())
    return found if len(found) == max(len(about.patterns), 1) else []


def _yes_or_no(yes: bool, says_more: bool, situation: Situation) -> Iterator[Fact]:
    question = situation.question
    if question is None or question.act in (Signal.CORRECTION, Signal.WHERE):
        return
    if question.act is Signal.NEW_WIN:
        if not yes and not says_more and situation.has_rules:
            yield evidence.Exhausted()
    elif board := board_asked(question, situation.equipment):
        yield evidence.Judged(board, yes)
    else:
        yield evidence.Answered(yes)


def _take_list(
    meaning: Meaning, statement: Statement, situation: Situation, facts: list[Fact]
) -> tuple[Selection, ...]:
    """Add the answer to an open question to `facts`, and return the wins told beyond it."""
    question, equipment = situation.question, situation.equipment
    assert question and isinstance(question.act, Request)
    grid, topic, start = equipment.grid, question.act.topic, subject(question, equipment)
    if start is None:
        return statement.wins
    asked = candidates(question.act, start.cells, grid)
    one_each = isinstance(topic, Orientation)
    named: set[int | None] = set()
    for item in (item for inform in meaning.every(Inform) for item in inform.items):
        if isinstance(item, int):
            pivot = topic.pivot if isinstance(topic, Rotate) else None
            named.add(rotated(grid, start.cells, pivot, item))
        else:
            named.add(moved(grid, start.cells, item))
    beyond = []
    for one in statement.wins:
        cells = {win.cells for win in one.wins(equipment)} - {start.cells}
        several_alike = one_each and len({grid.placements(c)[0] for c in cells}) < len(cells)
        if one.placements and not one.properties and cells <= set(asked) and not several_alike:
            named |= cells
        else:
            beyond.append(one)
    listed = frozenset(cells for cells in asked if cells in named)
    says_none = bool({Signal.NEGATE, Signal.ONLY} & set(meaning.acts) or meaning.first(Inform))
    if listed or (says_none and not beyond):
        facts.append(Listed(start.shared, asked, listed, one_each))
    # "Nowhere else" is outright, where a short list may only be forgetful.
    if Signal.ONLY in meaning or meaning.acts == (Signal.NEGATE,):
        kept = {m for cells in listed for m in grid.placements(cells)} if one_each else listed
        rest = Selection(frozenset(asked) - kept, start.shared, unless=tuple(beyond))
        facts.append(Told(rest, False))
    return tuple(beyond)


def _review(
    meaning: Meaning, statement: Statement, question: Question, equipment: Equipment
) -> Reviewed | None:
    read = question.wins or frozenset()
    plain = {Win(win.cells, win.shared) for win in read if win.outcome == "win"}
    missing = {win for one in statement.wins for win in one.wins(equipment)} - plain
    wrong = {w for w in plain if any(one.covers(w.cells, w.shared) for one in statement.non_wins)}
    differences = missing | wrong
    if differences or Signal.NEGATE in meaning:
        return Reviewed(read, False, differences.pop() if len(differences) == 1 else None)
    if (Signal.AFFIRM in meaning or meaning.acts == (Signal.ONLY,)) and not meaning.statements:
        return Reviewed(read, True)
    return None


def _left_out(
    meaning: Meaning,
    claims: list[Claim],
    statement: Statement,
    situation: Situation,
    facts: Sequence[Fact],
) -> list[Fact]:
    """What a reply excludes by leaving it out."""
    only, question = Signal.ONLY in meaning, situation.question
    if not (only or statement.wins):
        return []
    shown = [fact.demonstration for fact in facts if isinstance(fact, Shown)]
    patterns = [one for one in statement.wins if one.placements]
    kept = (*patterns, *(Selection(frozenset([one.cells])) for one in shown if not patterns))
    if not kept:
        if not only:
            return []
        if statement.wins:
            return [Told(Selection(unless=statement.wins), False)]
        return [] if situation.is_narrow else [evidence.Exhausted()]
    stated = [claim.about for claim in claims if claim.verb == "Win"]
    general = any(a.anywhere or a.turned or any(map(places.is_general, a.patterns)) for a in stated)
    # Several places with their property, or one with an exception, are rules and no example.
    places_named = len({cells for one in patterns for cells in one.placements or ()})
    lists_all = any(a.same for a in stated) and (places_named > 1 or bool(statement.non_wins))
    general |= lists_all and not situation.taught
    complete = general and any(a.lengths for a in stated) and all(one.properties for one in kept)
    if situation.is_narrow and not complete:
        asks_for_list = question is not None and isinstance(question.act, Request)
        if not only or asks_for_list:
            return []
        return [Told(Selection(_rivals(claims, kept, situation), unless=kept), False)]
    covers_the_past = all(
        any(one.covers(board.cells, name) for one in kept for name in board.shared)
        for board in situation.taught
    )
    if only or (general and covers_the_past):
        return [Told(Selection(unless=kept), False, firm=only)]
    return []


def _rivals(claims: list[Claim], kept: Sequence[Selection], situation: Situation) -> frozenset[int]:
    """What "only" rules out in the answer to a narrow question: the likes of what it names."""
    grid = situation.equipment.grid
    named = frozenset(cells for one in kept for cells in one.placements or ())
    rivals = set(named)
    for claim in (claim for claim in claims if claim.verb == "Win"):
        about = claim.about
        for pattern in about.patterns:
            if pattern.kind in LINE_KINDS and not pattern.arguments:
                kind = "diagonal" if pattern.kind in ("rising", "falling") else "line"
                rivals.update(
                    m for n in places.any_length(grid) for m in places.lines(grid, kind, n)
                )
        if about.patterns != (THIS,) or not about.same:
            rivals.update(mask for cells in named for mask in grid.placements(cells))
    return frozenset(rivals)
