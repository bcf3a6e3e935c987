"""How much of a fully informative answer a participant gave (Zare et al., section 9)."""

from collections.abc import Callable, Iterable, Sequence

from numpy.random import default_rng

from dialogue.evidence import Answered, Board, Exhausted, Fact, Judged, Listed, Reviewed, Told
from dialogue.manager import winning_boards
from dialogue.notebook import Notebook
from dialogue.partners import StandardPartner
from games.errors import InputError
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal

_ANSWERS = {"Affirm", "Negate", "Unknown", "Inform", "Other"}


def facts_in(meaning: Meaning, notebook: Notebook) -> tuple[Fact, ...]:
    """What a reply to the open question would teach; nothing if it does not fit the board."""
    try:
        return notebook.read(meaning).facts
    except InputError:
        return ()


def informativeness(meaning: Meaning, notebook: Notebook, truth: Rulebook) -> float | None:
    """From 0 to 1, for a reply to the notebook's open question. What is untrue earns nothing.

    None for a request, such as for help, and where the 100% partner has no answer either.
    """
    question = notebook.question
    if question is None or meaning.act not in _ANSWERS:
        return None
    facts = facts_in(meaning, notebook)
    if question.act is Signal.NEW_WIN:
        return float(_adds_a_win(facts, notebook, truth))
    ideal = StandardPartner(truth, 1.0, default_rng(0)).answer(question)
    match facts_in(ideal, notebook)[:1]:
        case (Judged(board, wins) as answer,):
            return float(answer in facts or _tells(facts, board, wins))
        case (Answered() as answer,):
            return float(answer in facts)
        case (Listed() as answer,):
            return _share_listed(facts, answer, truth)
        case (Reviewed() as answer,):
            return _review(facts, answer.wins, truth)
    return None


def _tells(facts: Iterable[Fact], board: Board, wins: bool) -> bool:
    """Whether a rule that was stated settles a board in this way."""
    stated = (fact for fact in facts if isinstance(fact, Told) and fact.holds == wins)
    return any(one.selection.covers(board.cells, name) for one in stated for name in board.shared)


def _true_wins(facts: Iterable[Fact], truth: Rulebook) -> set[Win]:
    boards = {board for fact in facts for board in winning_boards(fact, truth.equipment)}
    return {win for win in truth.wins if any(board.wins_by([win]) for board in boards)}


def _adds_a_win(facts: Sequence[Fact], notebook: Notebook, truth: Rulebook) -> bool:
    """Whether it gives a new win, or rightly says that each kind has been given."""
    before = _true_wins((f for step in notebook.steps for f in step.observation.facts), truth)
    if _true_wins(facts, truth) - before:
        return True
    grid = truth.equipment.grid
    given, all_kinds = (
        {min(grid.orientations(win.cells)) for win in wins if win.outcome == "win"}
        for wins in (before, truth.wins)
    )
    return Exhausted() in facts and given == all_kinds


def _share_listed(facts: Sequence[Fact], ideal: Listed, truth: Rulebook) -> float:
    named = {cells for fact in facts if isinstance(fact, Listed) for cells in fact.named}
    named |= {cells for cells in ideal.asked if _tells(facts, Board(cells, ideal.shared), True)}
    if not ideal.named:
        return float(bool(facts) and not named)
    grid = truth.equipment.grid
    kind: Callable[[int], int] = (
        (lambda cells: grid.placements(cells)[0]) if ideal.one_each else int
    )
    right = {kind(cells) for cells in named if Board(cells, ideal.shared).wins_by(truth.wins)}
    return len(right) / len(ideal.named)


def _review(facts: Sequence[Fact], read: frozenset[Win], truth: Rulebook) -> float:
    """A wrong read-back wants a no, which earns half, and one thing that is wrong with it."""
    verdicts = [fact.agreed for fact in facts if isinstance(fact, Reviewed)]
    if verdicts != [read == truth.wins]:
        return 0.0
    mends = (
        _tells(facts, Board(win.cells, frozenset([win.shared])), win in truth.wins)
        for win in read ^ truth.wins
    )
    return 1.0 if read == truth.wins or any(mends) else 0.5
