"""The default agent's reasoner: a belief over whole rulebooks, and the questions it prompts."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import sqrt, tanh
from typing import Literal

import numpy as np

from dialogue.belief.arrays import Flags
from dialogue.belief.asking import Asker, Candidate
from dialogue.belief.posterior import Posterior, obeying
from dialogue.belief.readings import Reader, Shapes
from dialogue.belief.record import Record, plain
from dialogue.belief.shapes import Space, shape_of, space_of
from dialogue.belief.tally import Tally
from dialogue.belief.worth import Appraiser, Worth
from dialogue.evidence import Observation, Question
from dialogue.protocols import Choices, Option, Source
from dialogue.rl.seeds import generator
from games.equipment import Equipment
from games.errors import InputError
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import ReadBack

STATE_FEATURES = (
    "informativeness",
    "expected_f1",
    "chance_exact",
    "chance_unseen_shape",
    "turn",
    "read_backs_left",
)
OPTION_FEATURES = ("information_gain", "f1_gain", "exactness_gain")

NEW_WIN, READ_BACK, FINISH = "NewWinC()", "ReadBack", "Finish"
MOST_READ_BACKS = 3
SURE = 0.95
_DOUBTFUL = 0.05
_WORTH_ASKING = 0.01
_PATIENCE = 3
_LONGEST_RUN, _PASSABLE = 3, 0.4
_RIVALS_WEIGHED = 3
TURN_SCALE = 20


class BeliefReasoner:
    """Learns any rulebook on the given equipment.

    Inference starts afresh from the facts after each observation, and only when it is asked for.

    Args:
        acts: "paper" holds it to the acts of Zare et al., read strictly.
    """

    def __init__(
        self, equipment: Equipment, seed: int, acts: Literal["all", "paper"] = "all"
    ) -> None:
        if acts not in ("all", "paper"):
            raise InputError(f"The acts are all or paper, not {acts!r}.")
        self.equipment, self.seed, self.acts = equipment, seed, acts
        self._record = Record(equipment)
        self._reader = Reader(self._record)
        self._tallies: dict[Shapes, Tally] = {}
        self._read_back: set[frozenset[Win]] = set()
        self._unjudged: set[frozenset[Win]] = set()
        self._view: _View | None = None
        self._choices: Choices | None = None

    def observe(self, observation: Observation) -> None:
        question = observation.question
        if question and isinstance(question.act, ReadBack) and self._read_backs_left:
            # The manager may have read back something else, with values and losses.
            read = {frozenset(self.conclusions()), plain(question.wins or frozenset())}
            self._read_back |= read
            if observation.declined:
                self._unjudged |= read
        self._record.add(observation)
        self._choices = None
        if observation.facts or observation.declined:
            self._view = None

    def conclusions(self) -> dict[Win, Source]:
        return dict(self._now().conclusions)

    def sure(self) -> bool:
        view = self._now()
        return bool(view.conclusions) and view.posterior.standing[1] >= SURE

    def doubts(self) -> list[tuple[Win, float]]:
        """The most doubtful come first."""
        posterior = self._now().posterior
        chances = posterior.marginals.reshape(-1, len(self.equipment.properties))
        doubtful = (chances > _DOUBTFUL) & (chances < 1 - _DOUBTFUL)
        wins = _wins(posterior.space, doubtful, self.equipment)
        found = zip(wins, chances[doubtful].tolist(), strict=True)
        return sorted(found, key=lambda doubt: abs(doubt[1] - 0.5))

    def choices(self) -> Choices:
        if self._choices is None:
            posterior = self._now().posterior
            f1, exact = posterior.standing
            state = (
                posterior.informativeness,
                1 - sqrt(max(1 - f1, 0)),
                exact,
                float(posterior.weights @ (posterior.unseen > 0)),
                min(self._record.turns / TURN_SCALE, 1.0),
                self._read_backs_left / MOST_READ_BACKS,
            )
            options = (
                Option(one.question, one.scope, one.kind, _features(one.worth))
                for one in self._candidates()
            )
            self._choices = Choices(state, tuple(options))
        return self._choices

    @property
    def _read_backs_left(self) -> int:
        return max(MOST_READ_BACKS - len(self._record.read_backs), 0) if self.acts == "all" else 0

    def _candidates(self) -> Iterator[Candidate]:
        record, view = self._record, self._now()
        rng = generator(self.seed, "questions", len(record.entries), record.turns)
        appraiser = Appraiser(view.posterior, rng)
        found = Asker(record, appraiser, self.acts == "paper").best()
        found = [one for one in found if one.worth.information > _WORTH_ASKING]
        all_told = view.posterior.tally.closed and view.conclusions
        if not (record.exhausted or all_told or record.fruitless >= _PATIENCE):
            worth = appraiser.demonstration() if view.conclusions else Worth(5.0, 1.0, 1.0)
            # Typing win after win is dull, so a person who answers gets a passable question.
            answers = view.posterior.tally.trusting and not record.declined
            weary = answers and record.run >= _LONGEST_RUN
            if not (weary and any(one.worth.overall > _PASSABLE * worth.overall for one in found)):
                yield Candidate("new", NEW_WIN, Question(Signal.NEW_WIN), worth)
        yield from found
        if view.conclusions and self._read_backs_left:
            reviews = islice(self._reviews(appraiser), _RIVALS_WEIGHED)
            if review := max(reviews, key=lambda one: one.worth.overall, default=None):
                yield review
        yield Candidate("finish", FINISH, Question(Signal.FINISH), Worth(0.0, 0.0, 0.0))

    def _reviews(self, appraiser: Appraiser) -> Iterator[Candidate]:
        """Its own rules; or the next likeliest, if the teacher could not judge those."""
        posterior, own = appraiser.posterior, frozenset(self._now().conclusions)
        if own not in self._read_back:
            question = Question(ReadBack(()), wins=own)
            yield Candidate("review", READ_BACK, question, appraiser.read_back(posterior.chosen))
        elif own in self._unjudged and not self.sure():
            for guess in posterior.rivals():
                changed = (guess != posterior.chosen).reshape(-1, len(self.equipment.properties))
                wins = own.symmetric_difference(_wins(posterior.space, changed, self.equipment))
                if wins and wins not in self._read_back:
                    question = Question(ReadBack(()), wins=wins, rival=True)
                    yield Candidate("review", READ_BACK, question, appraiser.read_back(guess))

    def _now(self) -> "_View":
        if self._view is None:
            record, properties = self._record, len(self.equipment.properties)
            self._tallies = {
                shapes: self._tallies.get(shapes)
                or Tally(space_of(self.equipment.grid, shapes, properties), self.equipment)
                for shapes in self._reader.readings()
            }
            readings = [(s, tally.catch_up(record.entries)) for s, tally in self._tallies.items()]
            rng = generator(self.seed, "belief", len(record.entries))
            self._view = _View(record, Posterior(record, readings, rng))
        return self._view


class _View:
    """The belief between two observations."""

    def __init__(self, record: Record, posterior: Posterior) -> None:
        self.record, self.posterior = record, posterior

    @cached_property
    def conclusions(self) -> dict[Win, Source]:
        tally, equipment = self.posterior.tally, self.record.equipment
        pairs = self.posterior.chosen[: tally.shown.size].reshape(tally.shown.shape)
        found = _sourced(tally, pairs)
        if beyond := self._beyond(pairs):
            found |= beyond
            minimal = Rulebook("learned", equipment, frozenset(found)).wins
            found = {win: source for win, source in found.items() if win in minimal}
        return found

    def _beyond(self, pairs: Flags) -> dict[Win, Source]:
        """Wins of the shapes that the belief has no room for are kept as given, one by one."""
        record, tally = self.record, self.posterior.tally
        grid, space = record.equipment.grid, tally.space
        typed = {one.cells for one in record.demonstrations if not one.whole}
        left = [
            cells
            for cells in record.mentioned
            if cells not in space.slots
            and (
                cells in typed or shape_of(grid, cells) in record.stated or not space.inside(cells)
            )
        ]
        if not left:
            return {}
        literal = Tally(Space([np.array(left, np.uint64)[:, None]]), record.equipment, True)
        literal.catch_up(record.entries)
        usual = literal.told & pairs.any(axis=0)
        return _sourced(literal, obeying(literal, usual, np.zeros(usual.shape) + pairs.any(axis=0)))


def _wins(space: Space, pairs: Flags, equipment: Equipment) -> list[Win]:
    names = list(equipment.properties)
    slots, columns = pairs.nonzero()
    found = zip(space.cells[slots].tolist(), columns.tolist(), strict=True)
    return [Win(cells, names[column]) for cells, column in found]


def _sourced(tally: Tally, pairs: Flags) -> dict[Win, Source]:
    sources: tuple[Source, ...] = ("inferred", "told", "shown", "shown")
    known = (2 * tally.shown + tally.told)[pairs].tolist()
    wins = _wins(tally.space, pairs, tally.equipment)
    return {win: sources[how] for win, how in zip(wins, known, strict=True)}


def _features(worth: Worth) -> tuple[float, ...]:
    """Gains are mostly small, so they are spread out to fill the range from 0 to 1."""
    return tanh(worth.information / 1.5), tanh(sqrt(8 * worth.f1)), sqrt(min(worth.exactness, 1))
