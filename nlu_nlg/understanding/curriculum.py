"""What the NLU is trained on in each epoch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from nlu_nlg.corpus import Row, read_rows, shipped
from nlu_nlg.mrl import Signal, parse
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.respelling import word_counts
from nlu_nlg.understanding.synthetic.composing import DESCRIPTIONS, JUDGEMENTS, composed
from nlu_nlg.understanding.synthetic.typos import sloppy
from nlu_nlg.understanding.synthetic.variations import varied

# Rows of each kind in one epoch of the shipped models.
DESCRIBED, JUDGED, SIMULATED, CIRCA, CLINC = 10_000, 6000, 1800, 10_000, 2100
# And in one epoch of the warm-up.
WARM_UP_DESCRIBED, WARM_UP_JUDGED, WARM_UP_SIMULATED = 9000, 1500, 1500
_HELD_OUT = {"4": "dev", "8": "test"}


def split_of(batch: str) -> str:
    """Whole batches of every writer are held out, by the last digit of their number."""
    return _HELD_OUT.get(batch[-1], "train") if re.search(r"-\d\d$", batch) else "train"


def written(split: str) -> list[Row]:
    """One split of the replies and rule statements that ship with Tutee."""
    files = (
        file for part in ("replies", "rules") for file in shipped("corpus", part).glob("*.jsonl")
    )
    return [
        row for file in sorted(files) if split_of(file.stem) == split for row in read_rows(file)
    ]


def _turn(rows: Sequence[Row], count: int, epoch: int, seed: int) -> list[Row]:
    """An epoch's share of rows that are too many for one: every row comes before any repeats."""
    order = Random(seed).sample(list(rows), len(rows))
    return [order[(epoch * count + n) % len(order)] for n in range(min(count, len(order)))]


@dataclass
class Curriculum:
    """The shipped corpus, varied afresh each epoch, with composed rows and outside text.

    Attributes:
        simulated: The teacher's turns in simulated dialogues, which follow the agent's own
            questions.
    """

    outside: Outside = field(default_factory=Outside)
    simulated: Sequence[Row] = ()
    seed: int = 0

    @cached_property
    def rows(self) -> list[Row]:
        return written("train") + self.outside.replies("train")

    @cached_property
    def _questions(self) -> tuple[list[str], list[str]]:
        """All the questions, and those that have had a yes."""
        rows = [*self.rows, *self._simulated[: len(self.rows) // 8]]
        meanings = {mrl: parse(mrl) for mrl in {row.mrl for row in rows}}
        closed = {row.question for row in rows if meanings[row.mrl].acts[0] is Signal.AFFIRM}
        stated = {row.question for row in rows if meanings[row.mrl].act == "Inform"}
        return sorted({row.question for row in rows}), sorted(closed - stated)

    @cached_property
    def _simulated(self) -> list[Row]:
        # Any answer to the agent's goodbye is a goodbye, which teaches nothing.
        return [row for row in self.simulated if row.mrl != str(Signal.FINISH)]

    def _varied(self, rows: Sequence[Row], rng: Random) -> list[Row]:
        return [varied(row, rng, *self._questions) for row in rows]

    def warm_up(self, number: int) -> list[Row]:
        """An epoch on building MRL, which a small encoder learns at a tenth of the cost."""
        rng = Random(f"{self.seed}/warm-up/{number}")
        rows = self._varied([row for row in self.rows if parse(row.mrl).every(Claim)], rng)
        rows += composed(WARM_UP_DESCRIBED, rng, DESCRIPTIONS)
        rows += composed(WARM_UP_JUDGED, rng, JUDGEMENTS)
        rows += _turn(self._simulated, WARM_UP_SIMULATED, number, self.seed)
        return [replace(row, text=sloppy(row.text, rng)) for row in rows]

    def epoch(self, number: int, size: int | None = None) -> list[Row]:
        """Every written row among the others, or about `size` rows in the same mix."""
        rng = Random(f"{self.seed}/{number}")
        share = min(size / (len(self.rows) + DESCRIBED + JUDGED), 1) if size else 1

        def some(rows: Sequence[Row], count: int | None = None) -> list[Row]:
            return _turn(rows, round(share * (count or len(rows))), number, self.seed)

        questions, yes_no = self._questions
        rows = self._varied(some(self.rows), rng)
        rows += composed(round(share * DESCRIBED), rng, DESCRIPTIONS)
        rows += composed(round(share * JUDGED), rng, JUDGEMENTS)
        rows += some(self._simulated, SIMULATED)
        for row in some(self.outside.clinc("train"), CLINC):
            asked = questions if row.mrl in ("Other()", "Repeat()", "Finish") else yes_no
            rows.append(replace(row, question=rng.choice(asked)))
        strays = some(self.outside.clinc("oos_train"))
        rows += [replace(row, question=rng.choice(yes_no)) for row in strays]
        rows = [replace(row, text=sloppy(row.text, rng)) for row in rows]
        return rows + some(self.outside.circa("train"), CIRCA)

    def words(self) -> dict[str, int]:
        """How often each word occurs in the text of our own domain, before typos are added."""
        rows = self.rows + composed(len(self.rows) // 2, Random(self.seed))
        return word_counts(row.text for row in rows)

    def dev(self) -> list[Row]:
        return written("dev") + self.outside.replies("dev")
