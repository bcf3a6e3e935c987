"""What the NLU is trained on in each epoch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random

from nlu_nlg.corpus import Row, load_corpus, shipped
from nlu_nlg.mrl import parse
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.synthetic.composing import composed
from nlu_nlg.understanding.synthetic.typos import sloppy
from nlu_nlg.understanding.synthetic.variations import ANSWERS, varied

# Rows of each kind in one epoch of the shipped models.
COMPOSED, CIRCA, CLINC = 7500, 5000, 900
_HELD_OUT = {"4": "dev", "8": "test"}


def split_of(batch: str) -> str:
    """Whole batches of every writer are held out, by the last digit of their number."""
    return _HELD_OUT.get(batch[-1], "train") if re.search(r"-\d\d$", batch) else "train"


def written(split: str) -> list[Row]:
    """One split of the replies and rule statements that ship with Tutee."""
    rows = [row for part in ("replies", "rules") for row in load_corpus(shipped("corpus", part))]
    return [row for row in rows if split_of(row.author) == split]


def _turn(rows: Sequence[Row], count: int, epoch: int, seed: int) -> list[Row]:
    """An epoch's share of rows that are too many for one: every row comes before any repeats."""
    order = Random(seed).sample(list(rows), len(rows))
    return [order[(epoch * count + n) % len(order)] for n in range(min(count, len(order)))]


@dataclass
class Curriculum:
    """The shipped corpus, varied afresh each epoch, with composed rows and outside text."""

    outside: Outside = field(default_factory=Outside)
    seed: int = 0

    @cached_property
    def rows(self) -> list[Row]:
        return written("train") + self.outside.replies("train")

    @cached_property
    def _questions(self) -> tuple[list[str], list[str]]:
        """All the questions, and those that have had a yes or a no."""
        closed = {row.question for row in self.rows if parse(row.mrl).acts[0] in ANSWERS[:2]}
        stated = {row.question for row in self.rows if parse(row.mrl).act == "Inform"}
        return sorted({row.question for row in self.rows}), sorted(closed - stated)

    def epoch(self, number: int) -> list[Row]:
        rng = Random(f"{self.seed}/{number}")
        questions, yes_no = self._questions
        rows = [varied(row, rng, questions, yes_no) for row in self.rows]
        rows += composed(COMPOSED, rng)
        for row in _turn(self.outside.clinc("train"), CLINC, number, self.seed):
            asked = questions if row.mrl in ("Other()", "Repeat()", "Finish") else yes_no
            rows.append(replace(row, question=rng.choice(asked)))
        rows += [replace(r, question=rng.choice(yes_no)) for r in self.outside.clinc("oos_train")]
        rows = [replace(row, text=sloppy(row.text, rng)) for row in rows]
        return rows + _turn(self.outside.circa("train"), CIRCA, number, self.seed)

    def dev(self) -> list[Row]:
        return written("dev") + self.outside.replies("dev")
