"""Text that others wrote, read from a folder that the user gives. None of it ships with Tutee.

The folder may hold `circa/` (Louis et al., 2020), `clinc150/` (Larson et al., 2019) and
`english/`, a sample of replies and lessons by a writer outside our corpus.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from games.errors import InputError
from games.files import json_lines, parse_json, read_text
from nlu_nlg.corpus import Row

ACT_ONLY = {"act_only": True}
_CIRCA = {"Yes": "Affirm()", "No": "Negate()"}
_INTENTS = {"yes": "Affirm()", "no": "Negate()", "maybe": "Unknown()", "repeat": "Repeat()"}
_INTENTS |= {"goodbye": "Finish"}
# These could be any of several acts in a lesson.
_UNCLEAR = ("cancel", "greeting", "thank_you", "what_can_i_ask_you", "change_speed", "definition")
_SAMPLE_SPLITS = ("test", "test", "dev", *["train"] * 7)


@dataclass(frozen=True)
class Outside:
    """A set that the folder lacks has no rows."""

    folder: Path | None = None

    def __post_init__(self) -> None:
        names = ("circa", "clinc150", "english")
        if self.folder and not any((self.folder / name).is_dir() for name in names):
            raise InputError(f"{self.folder} has none of the folders {', '.join(names)}.")

    def _file(self, name: str) -> Path | None:
        return self.folder / name if self.folder and (self.folder / name).exists() else None

    def _lines(self, name: str, *keys: str) -> list[Any]:
        lines = list(json_lines(path)) if (path := self._file(name)) else []
        for number, line in lines:
            if not (isinstance(line, dict) and all(key in line for key in keys)):
                raise InputError(f"{path}, line {number}: expected the keys {', '.join(keys)}.")
        return [line for _, line in lines]

    def circa(self, split: str) -> list[Row]:
        """Its yes and no rows."""
        lines = self._lines(f"circa/{split}.jsonl", "question", "answer", "label")
        return [
            Row(line["answer"], _CIRCA[line["label"]], line["question"])
            for line in lines
            if line["label"] in _CIRCA
        ]

    def clinc(self, split: str) -> list[Row]:
        """Requests to an assistant, which are off-topic in a lesson but for a few intents."""
        path = self._file("clinc150/data_full.json")
        pairs = parse_json(read_text(path), path).get(split, []) if path else []
        return [
            Row(t, _INTENTS.get(intent, "Other()")) for t, intent in pairs if intent not in _UNCLEAR
        ]

    def replies(self, split: str) -> list[Row]:
        """Replies that are labelled with their act alone, split by their wording."""
        names = ("english/answers.jsonl", "english/commands.jsonl")
        return [
            Row(line["say"], f"{line['act']}()", line["question"], fields=line | ACT_ONLY)
            for name in names
            for line in self._lines(name, "question", "say", "act")
            if _SAMPLE_SPLITS[crc32(line["say"].lower().encode()) % len(_SAMPLE_SPLITS)] == split
        ]

    def lessons(self) -> list[Any]:
        """Statements of all the rules, with their `wins`. They are never trained on."""
        return self._lines("english/lessons.jsonl", "equipment", "say", "wins")
