"""A population that plays the naming game, to step through from Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from dialogue.rl.seeds import generator
from naming_game.errors import InputError
from naming_game.experiment import Experiment, set_up
from naming_game.kernel import REMEMBERED_ITERATIONS, Streams, compile_kernel, empty_workspace
from naming_game.metrics import HEARING, MEASURES, SAYING, empty_tally
from naming_game.rules import NOTHING, Floats, Indices, Labels

GAMES_A_CALL = 2_000_000  # compiled code does not hear Ctrl-C, so it returns this often


class Population:
    """One run of an experiment. The options are those of `naming-game run`.

    Attributes:
        iteration: how many have been played; in each, every agent starts one game.
        minds: the learner's state.
        preferences: the partner rule's state.
    """

    def __init__(self, *, run: int = 0, **options: Any) -> None:
        self._start(set_up(options), run)

    @classmethod
    def of(cls, experiment: Experiment, run: int) -> Self:
        """Start a run of an experiment that is already set up."""
        population = cls.__new__(cls)
        population._start(experiment, run)
        return population

    def _start(self, experiment: Experiment, run: int) -> None:
        experiment.runs_that_fit()
        self.settings = settings = experiment.settings
        self.iteration = 0
        self.network = experiment.network(run)
        learner, self._rule = experiment.learner.load(), experiment.partners.load()
        self._streams = Streams(*(generator(settings.seed, name, run) for name in Streams._fields))
        size = settings.agents, settings.concepts
        with self._blaming_rules():
            self.minds = learner.create(
                *size, self._streams.learner, **experiment.arguments(learner)
            )
            self.preferences = self._rule.create(self.network, **experiment.arguments(self._rule))
        self._work = empty_workspace(*size)
        self._tally = empty_tally(self.network, settings.concepts)
        self._kernel = compile_kernel(learner, self._rule, settings.choose_topics)

    def step(self, iterations: int = 1) -> None:
        """Play some iterations."""
        if iterations < 0:
            raise InputError(f"cannot step back: iterations is {iterations}")
        end = self.iteration + iterations
        while self.iteration < end:
            self._play(np.array([min(end, self._horizon())]), np.empty((0, len(MEASURES))))

    def measure(self) -> dict[str, float]:
        """Give the metrics now. `ace_training` covers the games since the last measurement."""
        row = self.measure_at(np.array([self.iteration]))[0]
        return dict(zip(MEASURES, row.tolist(), strict=True))

    def measure_at(self, iterations: NDArray[np.int64]) -> Floats:
        """Play on, and give (len(iterations), len(MEASURES)), measured at each in turn."""
        stops = np.array(iterations, dtype=np.int64)
        if (np.diff(stops, prepend=self.iteration) < 0).any():
            raise InputError(f"the iterations must rise, from {self.iteration} or later")
        rows = np.empty((len(stops), len(MEASURES)))
        done = 0
        while done < len(stops):
            reach = int(np.searchsorted(stops, self._horizon(), side="right"))
            if reach > done:
                self._play(stops[done:reach], rows[done:reach])
                done = reach
            else:
                self.step(int(stops[done]) - self.iteration)
        return rows

    def lexicons(self) -> Labels:
        """Give (agents, words): the concept that each agent takes a word for, or −1 for none."""
        self._read_lexicons()
        return np.array(self._tally.labels[HEARING])

    def reverse_lexicons(self) -> Labels:
        """Give (agents, concepts): the word that each agent says, or −1 for none."""
        self._read_lexicons()
        return np.array(self._tally.labels[SAYING])

    def show(self, lexicons: int = 5, words: int = 12) -> str:
        """Lay out the commonest lexicons, a line each, with the concepts of the first words."""
        distinct, users = np.unique(self.lexicons(), axis=0, return_counts=True)
        shown = range(min(words, self.settings.concepts))
        lines = ["agents" + "".join(f"{f'w{word}':>6}" for word in shown)]
        for index in np.argsort(-users, kind="stable")[:lexicons]:
            meanings = ("-" if each == NOTHING else f"c{each}" for each in distinct[index, :words])
            lines.append(f"{users[index]:6}" + "".join(f"{each:>6}" for each in meanings))
        return "\n".join(lines)

    def recent_partners(self) -> Indices:
        """Give (iterations, agents): whom each agent chose in the last ten, in no set order."""
        return self._work.recent_partners[: min(self.iteration, REMEMBERED_ITERATIONS)].copy()

    def partner_policy(self, agent: int) -> Floats | None:
        """Give the chance that an agent chooses each of its neighbours, if the rule tells."""
        return self._rule.policy(self.preferences, agent) if self._rule.policy else None

    def _horizon(self) -> int:
        return self.iteration + max(1, GAMES_A_CALL // self.settings.agents)

    def _read_lexicons(self) -> None:
        games = self._work.games.copy()
        self.measure()
        self._work.games[:] = games

    def _play(self, stops: NDArray[np.int64], rows: Floats) -> None:
        state = self.minds, self.preferences, self.network, self._streams, self._work, self._tally
        with self._blaming_rules():
            self._kernel(*state, self.iteration, stops, rows)
        self.iteration = int(stops[-1])

    @contextmanager
    def _blaming_rules(self) -> Iterator[None]:
        """Tell a fault in a user's rule in one line; the cause keeps the whole story."""
        rules = f"the learner {self.settings.learner} with partners {self.settings.partners}"
        try:
            yield
        except InputError:
            raise
        except NumbaError as error:
            raise InputError(f"Numba cannot compile {rules}: {_gist(error)}") from error
        except Exception as error:
            raise InputError(f"{rules} failed: {type(error).__name__}: {error}") from error


def _gist(error: NumbaError) -> str:
    """Pick the innermost complaint, and its place, out of Numba's pages of nested ones."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    innermost = re.split(r"\(step: .*|raised a specific error:", text)[-1]
    lines = [line.strip() for line in innermost.splitlines() if line.strip()]
    complaint = re.sub(r"'args=.* kws={}'", "the game's arguments", lines[0])
    place = next((line for line in lines if line.startswith('File "')), "")
    return f"{complaint[:200]} {place}".rstrip(": ")
