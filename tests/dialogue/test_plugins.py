"""A user's part that does not fit its Protocol is named in one line."""

import pytest

from games.errors import InputError

PARTS = """
class Empty:
    def __init__(self, *given): ...

class Needy:
    def __init__(self, size): ...

class Deaf(Empty):
    def understand(self): ...
    choose = say = answer = understand

class Mute(Empty):
    def understand(self, *given): ...
    choose = say = answer = understand
"""
COMMANDS = {
    "understand": ("teach", "gobblet", "--nlg", "plain", "--nlu"),
    "say": ("teach", "gobblet", "--nlu", "unittest.mock:Mock", "--nlg"),
    "choose": ("simulate", "gobblet", "--policy"),
    "answer": ("simulate", "gobblet", "--partner"),
}


@pytest.mark.parametrize("method", COMMANDS)
@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("Empty", "has no {} method"),
        ("Needy", r"must take \(.*\), to make"),
        ("Deaf", r"{} must take \("),
        ("Mute", "{} returned 'None', not"),
    ],
)
def test_a_part_that_does_not_fit_is_named(tutee, tmp_path, monkeypatch, method, part, cause):
    (tmp_path / "misfits.py").write_text(PARTS)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=cause.format(method)):
        tutee(*COMMANDS[method], f"misfits:{part}", typed=["a row"])


def test_a_module_that_does_not_parse_is_named_with_its_line(tutee, tmp_path, monkeypatch):
    (tmp_path / "torn.py").write_text("class Half(:\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r"torn.py, line 1"):
        tutee("understand", "--nlu", "torn:Half")
