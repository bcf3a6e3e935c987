"""The lesson file: versioned JSON with a transcript, and the knowledge that follows from it."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from dialogue.rl.files import write_atomically
from games.errors import InputError
from games.files import check_version, parse_json, read_text, validated

FORMAT = "tutee-lesson"
VERSION = 1
MAX_ENTRIES = 4_000

# A reply that begins with one of these, and teaches nothing, leaves the question unanswered.
_REQUESTS = {"Help", "Repeat", "ShowRules", "Why", "Ask", "Undo", "Play", "Finish", "Start"}

Stance = Literal["overrules", "yields"]


class Entry(BaseModel):
    """One turn, by either side.

    Attributes:
        remarks: What the agent said before its question.
        mrl: What the agent meant, or the best reading of what the teacher said.
        taken: What the agent learned from, once any doubt was cleared up; None if nothing.
        weight: How far it trusted `taken`.
        stance: How `taken` stands to the earlier answers that it contradicts.
        aside: It answers no question, as with a correction at the table.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    speaker: Literal["agent", "teacher"]
    remarks: str = ""
    text: str
    mrl: str
    confidence: float | None = Field(default=None, ge=0, le=1)
    taken: str | None = None
    weight: float = Field(default=1.0, ge=0, le=1)
    stance: Stance | None = None
    aside: bool = False


def count_turns(entries: Sequence[Entry], with_requests: bool = False) -> int:
    """How many of the agent's questions had a reply, understood or not."""

    def counts(asked: Entry, reply: Entry) -> bool:
        if (asked.speaker, reply.speaker) != ("agent", "teacher") or asked.mrl == "Finish":
            return False
        if reply.confidence is None:  # It was said at the table, or shown by hand.
            return reply.text == "/show"
        teaches = reply.taken not in (None, "Undo()")
        return with_requests or teaches or reply.mrl.partition("(")[0] not in _REQUESTS

    return sum(counts(*pair) for pair in pairwise(entries))


class StoredKnowledge(BaseModel):
    model_config = ConfigDict(extra="forbid")

    wins: list[dict[str, Any]]
    sure: bool = False
    doubts: list[dict[str, Any]] = []


class LessonFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["tutee-lesson"] = "tutee-lesson"
    version: int = VERSION
    name: str
    equipment: Any
    agent: str = "default"
    seed: int = Field(ge=0)
    simulated: bool = False
    transcript: list[Entry] = Field(max_length=MAX_ENTRIES)
    knowledge: StoredKnowledge | None = None

    def as_dict(self) -> dict[str, Any]:
        turns = [entry.model_dump(exclude_defaults=True) for entry in self.transcript]
        return self.model_dump(exclude={"transcript"}) | {"transcript": turns}

    def write(self, path: Path) -> None:
        """Save atomically, with a line for each turn and each win."""

        def laid_out(value: Any) -> str:
            if isinstance(value, list) and value:
                return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
            return json.dumps(value)

        def fields(data: dict[str, Any]) -> str:
            lines = (
                f'"{key}": {fields(value) if key == "knowledge" and value else laid_out(value)}'
                for key, value in data.items()
            )
            return "{\n " + ",\n ".join(lines) + "\n}"

        write_atomically(path, fields(self.as_dict()) + "\n")


def is_lesson(data: Any) -> bool:
    return isinstance(data, dict) and (data.get("format") == FORMAT or "transcript" in data)


def lesson_file(data: Any, where: Path) -> LessonFile:
    if not is_lesson(data):
        raise InputError(f"{where} is not a lesson: it has no transcript.")
    check_version(data.get("version"), VERSION, where)
    return validated(LessonFile, data, str(where))


def read_lesson(path: Path) -> LessonFile:
    return lesson_file(parse_json(read_text(path), path), path)
