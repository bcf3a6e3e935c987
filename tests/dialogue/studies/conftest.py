import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from dialogue.manager import OPENING
from dialogue.protocols import Option
from nlu_nlg.mrl import MRLError, parse
from nlu_nlg.protocols import Reading


class LiteralNLU:
    """Reads a reply as MRL, unsure after a question mark. Anything else is `Other()`."""

    ask_below = 0.5

    def understand(self, say, question, equipment=None):
        try:
            return [Reading(parse(say.rstrip("?")), 0.4 if say.endswith("?") else 0.9)]
        except MRLError:
            return [Reading(parse("Other()"), 0.6)]


class AsksForWins:
    def choose(self, choices, rng):
        return Option(OPENING, "new", "NewWinC()")


@pytest.fixture
def protocol(tutee, monkeypatch):
    """Writes pilot.toml, for a study of tic-tac-toe that needs no model."""
    parts = SimpleNamespace(nlu=LiteralNLU, policy=AsksForWins)
    monkeypatch.setitem(sys.modules, "study_parts", parts)

    def write(tables="", **settings):
        usual = {"game": "tic-tac-toe", "nlu": "study_parts:nlu", "policy": "study_parts:policy"}
        usual |= {"nlg": "plain", "dialogues": 1, "level": "easy"}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in (usual | settings).items())
        Path("pilot.toml").write_text("".join(lines) + tables)

    return write


@pytest.fixture
def events():
    """Reads one kind of event from a participant's log."""

    def read(kind, participant="p1", study="pilot"):
        lines = Path(study, "participants", f"id-{participant}", "log.jsonl").read_text()
        return [one for one in map(json.loads, lines.splitlines()) if one["event"] == kind]

    return read
