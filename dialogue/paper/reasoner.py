"""The paper agent's reasoner: it plays by what was shown or confirmed, and by nothing else."""

from math import log1p

from dialogue.evidence import (
    Answered,
    Board,
    Demonstration,
    Exhausted,
    Fact,
    Judged,
    Listed,
    Observation,
    Question,
    Reviewed,
    Shown,
    Told,
)
from dialogue.paper.actions import ActionGenerator, features
from dialogue.paper.beliefs import BELIEVED, PLACES, Component, LocalBelief
from dialogue.paper.knowledge import Knowledge
from dialogue.protocols import Choices, Option, Source
from dialogue.questions import board_of
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Rulebook, Win
from games.tree import GameTree
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import Confirm

STATE_FEATURES = (
    "answers_given",
    "fresh_demonstrations",
    "paths_known",
    "paths_per_cell",
    "turns_owed",
)
# The first paths overlap nothing, so by eq. 6 alone it pays to leave a vague teacher at once.
# The paper's dialogues last about ten turns with every teacher, and so ours last at least that.
LEAST_TURNS = 10

_FINISH = Option(Question(Signal.FINISH), "finish", "Finish", (0.0, 0.0))
_NEW_WIN = Question(Signal.NEW_WIN)
_SOURCES: dict[str, Source] = {"shown": "shown", "told": "told", "inferred": "inferred"}
_PATIENCE = 3
_RECENCY = 0.3


class PaperReasoner:
    """Keeps a belief for each demonstration, and a game tree of what they confirm.

    Args:
        seed: Unused, as nothing here is random.
        tree: What earlier dialogues taught. It is copied.
    """

    def __init__(self, equipment: Equipment, seed: int = 0, tree: GameTree | None = None) -> None:
        if tree is not None and tree.equipment != equipment:
            raise InputError(f"That game tree is not for the equipment {equipment.name}.")
        self.equipment = equipment
        self.knowledge = Knowledge(GameTree(equipment) if tree is None else tree.copy())
        self.beliefs: dict[int, LocalBelief] = {}
        self._actions = ActionGenerator(self.knowledge)
        self._current: LocalBelief | None = None
        self._first_showings: dict[Board, LocalBelief] = {}
        self._answers, self._questions = 0.5, 1.0
        self._freshness = 1.0
        self._fruitless = self._turns = 0

    @property
    def tree(self) -> GameTree:
        return self.knowledge.tree

    def observe(self, observation: Observation) -> None:
        question = observation.question
        if question:
            self._turns += 1
            self._actions.note(question)
            if question.demonstration:
                self._current = self.beliefs.get(question.demonstration.number)
            if question.act is Signal.NEW_WIN:
                self._fruitless = 0 if observation.facts else self._fruitless + 1
            elif isinstance(question.act, Confirm):
                self._questions += 1
                self._answers += not observation.declined
        about = self._current if question and question.demonstration else None
        for fact in observation.facts:
            self._take(fact, question, about, observation.confidence)

    def conclusions(self) -> dict[Win, Source]:
        found = {win: _SOURCES[self.tree.source(win)] for win in self.tree}
        for win in self.knowledge.guesses(list(self.beliefs.values())):
            found[win] = "inferred"
        minimal = Rulebook("learned", self.equipment, frozenset(found)).wins
        return {win: source for win, source in found.items() if win in minimal}

    def sure(self) -> bool:
        """It cannot know what it was not told, so it is sure only of a closed list."""
        return self.knowledge.closed and len(self.tree) > 0 and not self.doubts()

    def doubts(self) -> list[tuple[Win, float]]:
        """Its guesses and its unconfirmed inferences, of which it has no finer measure."""
        beliefs = list(self.beliefs.values())
        doubted = list(self.knowledge.guesses(beliefs))
        for belief in beliefs:
            moves = sorted(self._actions.open(belief.moves, belief.board.shared))
            doubted += [Win(cells, name) for cells in moves for name in belief.features()]
        return [(win, BELIEVED) for win in dict.fromkeys(doubted)]

    def choices(self) -> Choices:
        known, gained = len(self.tree), self.knowledge.gained[-_PATIENCE:]
        options = []
        if self._fruitless < _PATIENCE and not (self.knowledge.closed and self.conclusions()):
            value = self._freshness * sum(gained) / max(len(gained), 1)
            options.append(Option(_NEW_WIN, "new", "NewWinC()", features(value, self._freshness)))
        if earlier := self._most_open():
            self.knowledge.infer(earlier)
            options += self._actions.options(earlier, "earlier")
        if self._current:
            self.knowledge.infer(self._current)
            options += self._actions.options(self._current, "same")
        state = (
            self._answers / self._questions,
            self._freshness,
            log1p(known) / 5,
            min(known / self.equipment.grid.size / 3, 1.0),
            max(1 - self._turns / LEAST_TURNS, 0.0) * any(one.features[0] for one in options),
        )
        return Choices(state, (*options, _FINISH))

    def _most_open(self) -> LocalBelief | None:
        """The earlier demonstration that `WinC(i)` would resume."""
        current = self._current and self._current.board
        ends = {
            belief: self._actions.loose_ends(belief)
            for board, belief in self._first_showings.items()
            if board != current
        }
        best = max(ends, key=ends.__getitem__, default=None)
        return best if best and ends[best] else None

    def _take(
        self, fact: Fact, question: Question | None, about: LocalBelief | None, confidence: float
    ) -> None:
        match fact:
            case Shown(demonstration):
                self._begin(demonstration)
            case Judged(board, wins):
                self._judge(about, board, wins, confidence)
            case Listed(shared, asked, named):
                self._answers += len(named) / max(len(asked), 1)
                self._questions += 1
                for cells in sorted(named):
                    self._judge(about, Board(cells, shared), True, confidence)
            case Answered(yes) if about and question:
                undoing = question.act is Signal.OTHER_PLAYER
                about.update("other player" if undoing else "quantity", None, yes, confidence)
            case Told():
                shown = [cells for one in self.beliefs.values() for cells in one.placements()]
                self.knowledge.tell(fact, shown)
            case Reviewed(wins, True):
                for win in sorted(win[:2] for win in wins if win.outcome == "win"):
                    self.knowledge.add(Win(*win), "told")
            case Exhausted():
                self._fruitless = _PATIENCE

    def _begin(self, demonstration: Demonstration) -> None:
        board, known = board_of(demonstration, self.equipment), len(self.tree)
        belief = LocalBelief(demonstration, board)
        # A demonstration is drawn back to the teacher, so it counts however it was read.
        belief.update("board", board.cells, True, 1.0)
        repeated = self._first_showings.setdefault(board, belief) is not belief
        self.beliefs[demonstration.number] = self._current = belief
        for name in belief.features():
            self.knowledge.add(Win(board.cells, name), "shown")
        self.knowledge.infer(belief)
        fresh = len(self.tree) > known or not (repeated or belief.features())
        self._freshness += _RECENCY * (fresh - self._freshness)

    def _judge(self, about: LocalBelief | None, board: Board, wins: bool, trust: float) -> None:
        """Eqs. 4 and 5 for the entries that a board stands for, and then the tree."""
        self._actions.settle(board)
        if about and board.cells == about.board.cells and board.shared != about.board.shared:
            self._judge_properties(about, board, wins, trust)
        names = sorted(board.shared)
        believed = wins and trust > BELIEVED
        if about and board.shared == about.board.shared:
            component = self._component(about, board.cells)
            about.update(component, board.cells, wins, trust)
            believed = about.holds(component, board.cells)
            names = about.features() if wins else names
        elif wins and len(names) > 1:
            return
        for win in (Win(board.cells, name) for name in names):
            if wins and believed:
                self.knowledge.add(win, "told")
            elif not wins and not believed and trust > BELIEVED:
                self.knowledge.strike(win)

    def _judge_properties(self, about: LocalBelief, board: Board, wins: bool, trust: float) -> None:
        if trust > BELIEVED or wins:
            if not wins or len(board.shared) == 1:
                for name in board.shared:
                    about.update("property", name, wins, trust)
            self.knowledge.explain(about)

    def _component(self, about: LocalBelief, cells: int) -> Component:
        board, translate, rotate = PLACES
        own = about.board.cells
        if not cells & ~own:
            return board
        return translate if cells in self.equipment.grid.placements(own) else rotate
