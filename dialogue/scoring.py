"""How much of a true rulebook a learned one holds."""

from collections.abc import Iterable
from typing import NamedTuple

from games.rulebook import Rulebook


class Accuracy(NamedTuple):
    """Shares from 0 to 1, over win conditions. `exact` is 1 only if the rulebooks are the same."""

    precision: float
    recall: float
    f1: float
    exact: float


def accuracy(learned: Rulebook, truth: Rulebook) -> Accuracy:
    """Compare two rulebooks. Claiming nothing is precise, and nothing to find is all found."""
    claimed, true = len(learned.wins), len(truth.wins)
    right = len(learned.wins & truth.wins)
    return Accuracy(
        precision=right / claimed if claimed else 1.0,
        recall=right / true if true else 1.0,
        f1=2 * right / (claimed + true) if claimed + true else 1.0,
        exact=float(right == claimed == true),
    )


def mean_accuracy(scores: Iterable[Accuracy]) -> Accuracy:
    """The mean of each measure, with every rulebook counting the same."""
    columns = list(zip(*scores, strict=True))
    if not columns:
        raise ValueError("there are no scores to average")
    return Accuracy(*(sum(column) / len(column) for column in columns))
