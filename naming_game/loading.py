"""Finding a rule by its built-in name, or as `FILE.py:NAME` in a researcher's own file."""

import functools
import hashlib
import sys
import traceback
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from naming_game.errors import InputError, unknown_name
from naming_game.links import LINKS
from naming_game.partners import CURIOUS, RANDOM
from naming_game.q_learner import Q
from naming_game.rules import Learner, PartnerRule
from naming_game.texts import read_text

Rule = TypeVar("Rule", Learner, PartnerRule)

LEARNERS = {"q": Q, "links": LINKS}
PARTNER_RULES = {"random": RANDOM, "curious": CURIOUS}


@dataclass(frozen=True)
class RuleSource(Generic[Rule]):
    """A rule in a form that can travel to a worker, which need not have the user's file."""

    kind: type[Rule]
    name: str
    text: str | None = None  # of the user's file, as it was when the experiment was set up
    given: Rule | None = None  # passed as an object, through the Python API

    @property
    def digest(self) -> str | None:
        """Tell one version of a user's file from another."""
        return None if self.text is None else _digest(self.text)

    def load(self) -> Rule:
        """Give the rule, running a user's file once in each process."""
        if self.given is not None:
            return self.given
        if self.text is None:
            return _built_in(self.kind)[self.name]
        path, _, name = self.name.rpartition(":")
        contents = vars(_run_file(path, self.text))
        rules = {key: value for key, value in contents.items() if isinstance(value, self.kind)}
        if name not in rules:
            raise InputError(f"{path}: {unknown_name(self.kind.__name__, name, rules)}")
        return rules[name]


def find_rule(kind: type[Rule], rule: str | Rule) -> RuleSource[Rule]:
    """Look up a rule's name, reading its file if it has one."""
    if isinstance(rule, kind):
        return RuleSource(kind, rule.create.__module__, given=rule)
    name = str(rule).strip()
    if name.lower() in _built_in(kind):
        return RuleSource(kind, name.lower())
    path = name.rpartition(":")[0]
    if path.lower().endswith(".py"):
        return RuleSource(kind, name, read_text(Path(path).expanduser()))
    if name.lower().endswith(".py"):
        raise InputError(f"say which rule of that file to use, as {name}:NAME")
    label = "learner" if kind is Learner else "partner rule"
    raise unknown_name(label, name, [*_built_in(kind), "FILE.py:NAME"])


def _built_in(kind: type[Rule]) -> dict[str, Rule]:
    rules = LEARNERS | PARTNER_RULES
    return {name: rule for name, rule in rules.items() if isinstance(rule, kind)}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@functools.cache
def _run_file(path: str, text: str) -> types.ModuleType:
    module = types.ModuleType(f"naming_rule_{_digest(path + text)}")
    module.__file__ = path
    sys.modules[module.__name__] = module  # where Numba and dataclasses look for a class's home
    try:
        exec(compile(text, path, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == path][-1]
        raise InputError(f"{path}, line {line}: {type(error).__name__}: {error}") from error
    return module
