"""A researcher's own rules: the example in the docs is the one tested."""

import re
from pathlib import Path

import numba
import pytest

from naming_game import kernel
from naming_game.errors import InputError
from naming_game.experiment import set_up
from naming_game.population import Population
from naming_game.sweep import sweep

MANUAL = Path(__file__).parents[2] / "docs" / "naming-game.md"
EXAMPLE = re.search(r"```python\n(# mine\.py.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
SMALL = {"agents": 8, "concepts": 3}


def test_own_rules_are_swept_and_an_edit_is_never_mixed_with_old_runs(tmp_path):
    path = tmp_path / "mine.py"
    path.write_bytes(("\ufeff" + EXAMPLE.replace("\n", "\r\n")).encode())
    options = SMALL | {"learner": f"{path}:FICKLE", "partners": f"{path}:LOYAL", "iterations": 3000}
    grid = {name: [value] for name, value in options.items()} | {"change": ["0", "0.5"]}
    stubborn, fickle = sweep(grid, 2, tmp_path, jobs=1)
    assert (stubborn["converged"], fickle["converged"]) == (0, 2)

    before = set_up(options).describe()
    path.write_text(EXAMPLE)
    assert set_up(options).describe() == before
    path.write_text(EXAMPLE.replace("< state.change", ">= state.change"))
    assert set_up(options).describe() != before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("import numpy", "import nmupy", r"line \d+: ModuleNotFoundError"),
        ("def speak(", "def speak((", r"mine.py, line \d+"),
        ("spoke, rng):", "spoke):", "too many positional arguments"),
        ("FICKLE =", "FICKEL =", "did you mean 'FICKEL'"),
        ("state.words[agent, concept]\n", "state.wrods[agent, concept]\n", "wrods.*mine.py.*line"),
        ("state.words[agent, concept]\n", "-1\n", "does not exist"),
    ],
)
def test_a_slip_in_a_rule_is_told_in_one_line(tmp_path, old, new, cause):
    assert old in EXAMPLE
    (tmp_path / "mine.py").write_text(EXAMPLE.replace(old, new, 1))
    with pytest.raises(InputError, match=cause) as error:
        Population(learner=f"{tmp_path}/mine.py:FICKLE", partners="random", **SMALL).step()
    assert "\n" not in str(error.value)


def test_an_install_with_nowhere_to_cache_still_compiles(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(lambda: 1)
    assert kernel._compile(lambda: 1, hooks=[])() == 1
