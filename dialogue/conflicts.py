"""Finds where a reply contradicts an earlier one, and settles it either way."""

from collections.abc import Sequence
from dataclasses import replace

from dialogue.evidence import Board, Fact, Judged, Observation, Told
from dialogue.manager import winning_boards
from games.equipment import Equipment
from games.rulebook import Rulebook
from nlu_nlg.mrl.grounding import Selection
from nlu_nlg.mrl.places import line_kind


def denies(fact: Fact, board: Board) -> bool:
    match fact:
        case Judged(denied, False):
            return not board.cells & ~denied.cells and board.shared <= denied.shared
        case Told(selection, False, True):
            return all(selection.covers(board.cells, name) for name in board.shared)
    return False


def _is_closing(fact: Fact) -> bool:
    """Whether it only says "and nothing else", which a further rule adds to without a clash."""
    if not isinstance(fact, Told):
        return False
    selection = fact.selection
    return selection.placements is None and bool(selection.unless)


def _clashing(said: Fact, denial: Fact, equipment: Equipment, said_first: bool) -> list[Board]:
    if isinstance(said, Told) and not said.firm and not said_first:
        return []
    boards = [board for board in winning_boards(said, equipment) if board.shared]
    denied = [board for board in boards if denies(denial, board)]
    # An exception to an earlier general rule refines it.
    is_exception = said_first and isinstance(said, Told) and isinstance(denial, Told)
    if (is_exception and len(denied) < len(boards)) or (not said_first and _is_closing(denial)):
        return []
    return denied


def clashes(new: Observation, earlier: Observation, rulebook: Rulebook) -> list[tuple[Fact, Board]]:
    """Each new fact that goes against an earlier one that still stands, with the board at issue."""
    equipment = rulebook.equipment
    found: list[tuple[Fact, Board]] = []
    for fact in new.facts:
        for old in earlier.facts:
            lost = _clashing(old, fact, equipment, said_first=True)
            gained = _clashing(fact, old, equipment, said_first=False)
            found += ((fact, board) for board in lost if board.wins_by(rulebook.wins))
            found += ((fact, board) for board in gained if not board.wins_by(rulebook.wins))
    return found


def settles_a_doubt(
    said: Observation, at_issue: Sequence[tuple[Fact, Board]], equipment: Equipment
) -> bool:
    """Whether a no only shows that an earlier "in a row" did not mean every direction."""
    told = [fact.selection for fact in said.facts if isinstance(fact, Told) and fact.holds]
    outright = {
        board.cells
        for fact in said.facts
        if not isinstance(fact, Told)
        for board in winning_boards(fact, equipment)
    }
    return all(
        denies(fact, board)
        and board.cells not in outright
        and line_kind(equipment.grid, board.cells) != "row"
        and {one.vague for one in told if board.cells in (one.placements or ())} == {True}
        for fact, board in at_issue
    )


def overruling(new: Observation, at_issue: Sequence[tuple[Fact, Board]]) -> Observation:
    """The observation with its disputed yes or no made firm, as a told rule already is."""
    firm = [
        Told(Selection(frozenset([board.cells]), board.shared), holds=False)
        if denies(fact, board)
        else Told(Selection(frozenset([board.cells]), _one_property(board)), holds=True)
        for fact, board in dict.fromkeys(at_issue)
        if not isinstance(fact, Told)
    ]
    return replace(new, facts=(*new.facts, *firm), confidence=1.0)


def _one_property(board: Board) -> frozenset[str] | None:
    return board.shared if len(board.shared) == 1 else None


def yielding(new: Observation, at_issue: Sequence[tuple[Fact, Board]]) -> Observation:
    """The observation less what the earlier answers contradict."""
    facts: list[Fact] = []
    for fact in new.facts:
        boards = [board for disputed, board in at_issue if disputed == fact]
        if not boards:
            facts.append(fact)
        elif isinstance(fact, Told) and not _is_closing(fact):
            spared = tuple(Selection(frozenset([b.cells]), b.shared) for b in boards)
            selection = replace(fact.selection, unless=fact.selection.unless + spared)
            facts.append(replace(fact, selection=selection))
    return replace(new, facts=tuple(facts))
