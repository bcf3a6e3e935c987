import math

import pytest

from dialogue.rl.intervals import margin_of_error, mean_interval
from dialogue.rl.seeds import derive_seed, generator


def test_a_path_names_one_stream():
    assert generator(1, "graph", 2).random() == generator(1, "graph", 2).random()
    paths = [(1,), (2,), (1, 0), (1, "graph"), (1, "graph", 0), (1, "graph", 1), (1, "ties", 1)]
    assert len({derive_seed(*path) for path in paths}) == len(paths)


def test_a_negative_seed_is_refused():
    with pytest.raises(ValueError, match="-1"):
        generator(-1)


def test_the_interval_is_students():
    interval = mean_interval([1, 2, 3])
    assert interval.mean == 2
    assert interval.margin == pytest.approx(4.302653 / math.sqrt(3))
    assert margin_of_error([[1, 5], [2, 5], [3, 5]]) == pytest.approx([interval.margin, 0])


def test_one_sample_has_no_interval():
    assert math.isnan(mean_interval([4]).low)
