"""The agent's answers to "would this win?" and "why do you think so?"."""

from collections import Counter

from dialogue import conflicts
from dialogue.accounts import name_win
from dialogue.evidence import Board, Fact, Told
from dialogue.manager import winning_boards
from dialogue.notebook import Notebook, Step
from dialogue.questions import board_asked
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Win
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.grounding import select
from nlu_nlg.summary.wording import listed

_SOURCES = {"shown": "you showed me", "told": "you told me", "inferred": "I worked out"}
_INFERRING = "I work wins out by supposing that yours can be moved or turned."


def _asked(claim: Claim, notebook: Notebook) -> list[Win]:
    context = notebook.manager.situation(notebook.question).context()
    return [win for one in select(claim.about, context) for win in one.wins(notebook.equipment)]


def _boards(wins: list[Win]) -> list[Board]:
    placements = sorted({win.cells for win in wins})
    return [Board(c, frozenset(w.shared for w in wins if w.cells == c)) for c in placements]


def verdict(claim: Claim, notebook: Notebook) -> str:
    """The answer to "would this win?"."""
    try:
        asked = _asked(claim, notebook)
    except InputError as error:
        return str(error)
    if not asked:
        return "Name the cells, and I'll tell you whether I think they win."
    knowledge, values = notebook.knowledge(""), set(claim.about.alike)
    tree, boards = knowledge.tree, _boards(asked)
    rules = [win for win in tree if win.value is None or not values or win.value in values]
    winning = [board for board in boards if board.wins_by(rules)]
    doubted = {win for win, _ in knowledge.doubts}
    hedge = ", though I am not sure" if not knowledge.sure and doubted & set(asked) else ""
    if not winning:
        loses = any(win._replace(outcome="lose") in tree for win in asked)
        return "No: that loses." if loses else f"Not by the rules that I know{hedge}."
    if len(winning) < len(boards):
        return f"I think {len(winning)} of those {len(boards)} placements win."
    rule = next(win for win in rules if winning[0].wins_by([win]))
    source = _SOURCES[tree.source(rule)]
    return f"Yes{hedge}: {source} that {name_win(rule, notebook.equipment)}, wins."


def _speaks_of(fact: Fact, board: Board, wins: bool, equipment: Equipment) -> bool:
    if wins:
        said = winning_boards(fact, equipment)
        return any(not one.cells & ~board.cells and one.shared & board.shared for one in said)
    if isinstance(fact, Told):
        # What a statement of the rules merely left out counts here too.
        fact = Told(fact.selection, fact.holds)
    return conflicts.denies(fact, board)


def grounds(claim: Claim, notebook: Notebook) -> str | None:
    """The reply behind a `verdict` on one board, unless it turns on a value or a loss."""
    try:
        (board,) = _boards(_asked(claim, notebook))
    except (InputError, ValueError):
        return None
    rules = notebook.manager.rulebook().wins
    if any(w.value or w.outcome == "lose" for w in rules if not w.cells & ~board.cells):
        return None
    wins = board.wins_by(rules)
    for step in reversed(notebook.steps):
        if any(_speaks_of(f, board, wins, notebook.equipment) for f in step.observation.facts):
            return f"Because {notebook.quote(step)}{'' if wins else ', which rules that out'}."
    if wins:
        return f"You have not told me so. {_INFERRING}"
    return "You have not shown or told me such a win."


def reasons(notebook: Notebook) -> str:
    """Where the rules came from, and what the open question is for."""
    tree, equipment = notebook.knowledge("").tree, notebook.equipment
    if not (counts := Counter(tree.source(win) for win in tree if win.outcome == "win")):
        return "I don't know any way to win yet, so I need an example or a rule to start from."

    def taught(step: Step) -> int:
        said = (one for fact in step.observation.facts for one in winning_boards(fact, equipment))
        return sum(board.wins_by(tree) for board in said)

    given = [f"{_SOURCES[source]} {counts[source]}" for source in _SOURCES if counts[source]]
    text = f"Of the wins that I know, {listed(given)}."
    if taught(chief := max(notebook.steps, key=taught)):
        text += f" Above all, {notebook.quote(chief)}."
    if counts["inferred"]:
        text += f" {_INFERRING}"
    if notebook.question and (board := board_asked(notebook.question, equipment)):
        guess = "does" if board.wins_by(tree) else "does not"
        text += f" My guess is that this board {guess} win, and your answer will settle others too."
    return text
