"""A study's folder: its protocol, and a log for each participant that is only ever added to."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from dialogue.collecting.sheets import digest, now, safe_stem
from dialogue.rl.files import write_atomically
from dialogue.studies.protocol import VERSION, Protocol
from games.errors import InputError
from games.files import check_version, json_lines, parse_json, quoted, read_text, validated


class Event(BaseModel):
    model_config = ConfigDict(extra="forbid")

    time: AwareDatetime = Field(default_factory=now)


class Began(Event):
    """A sitting began. `keyboard` is false if the input came from a pipe or a file."""

    version: int = VERSION
    participant: str
    keyboard: bool


class Exchange(Event):
    """One of the agent's turns, and the reply.

    Attributes:
        turn: Its number in the whole log, as the questionnaire lists it.
        entry: The reply's place in the lesson's transcript.
        seconds: How long the participant took.
        asked: The MRL of `question`.
        scene: The equipment and the board in view.
        source: Whether the NLU read the reply, or it was a slash command, or pieces were placed.
        mrl, confidence, detail: The best reading.
    """

    dialogue: int
    turn: int
    entry: int = Field(ge=0)
    seconds: float
    question: str
    asked: str
    scene: dict[str, Any]
    say: str
    source: Literal["nlu", "command", "board"]
    mrl: str
    confidence: float = Field(ge=0, le=1)
    detail: float


class Learned(Event):
    """A dialogue ended, with this rulebook."""

    dialogue: int
    rulebook: dict[str, Any]


class Moved(Event):
    game: int
    move: str


class Played(Event):
    game: int
    winner: Literal["agent", "participant", "draw"]
    resigned: bool


class Answered(Event):
    """An answer in the questionnaire; `turn` is the one that it is about, if any."""

    name: str
    turn: int | None = None
    answer: str


class Ended(Event):
    """The participant has done everything."""


_EVENTS = {
    kind.__name__.lower(): kind
    for kind in (Began, Exchange, Learned, Moved, Played, Answered, Ended)
}
Kind = TypeVar("Kind", bound=Event)


class Log:
    """All that one participant did, in order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.events = list(self._read()) if path.exists() else []

    def _read(self) -> Iterator[Event]:
        for place, (number, data) in enumerate(json_lines(self.path)):
            where = f"{self.path}, line {number}"
            kind = _EVENTS.get(str(data.pop("event", ""))) if isinstance(data, dict) else None
            if kind is None or not (place or kind is Began):
                raise InputError(f"{where}: not the next event of a study's log.")
            if kind is Began:
                check_version(data.get("version"), VERSION, where)
            yield validated(kind, data, where)

    @property
    def participant(self) -> str:
        return self.every(Began)[0].participant

    def every(self, kind: type[Kind]) -> list[Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    def add(self, event: Event) -> None:
        line = json.dumps({"event": type(event).__name__.lower(), **event.model_dump(mode="json")})
        old = read_text(self.path).rstrip() + "\n" if self.events else ""
        write_atomically(self.path, f"{old}{line}\n")
        self.events.append(event)

    def lesson_path(self, dialogue: int) -> Path:
        return self.path.with_name(f"dialogue-{dialogue}.json")

    def answers(self) -> dict[tuple[str, int | None], str]:
        return {(one.name, one.turn): one.answer for one in self.every(Answered)}

    def reply_id(self, exchange: Exchange) -> str:
        return digest(self.participant, exchange.turn, exchange.time.timestamp())

    def replies(self) -> Iterator[dict[str, Any]]:
        """A corpus row for each reply that the NLU read, with its reading for the `mrl`."""
        columns = {"dialogue", "turn", "question", "asked", "say", "mrl", "confidence", "detail"}
        for one in self.every(Exchange):
            if one.source == "nlu":
                row = {"id": self.reply_id(one), "author": self.participant, "speaker": "teacher"}
                yield row | one.model_dump(include=columns) | {"read": one.mrl} | one.scene

    def questions(self) -> Iterator[dict[str, Any]]:
        """A corpus row for each of the agent's turns that had a reply."""
        for one in self.every(Exchange):
            row = {"author": "NLG", "speaker": "agent", "say": one.question, "mrl": one.asked}
            place = {"participant": self.participant, "dialogue": one.dialogue, "turn": one.turn}
            yield row | place | one.scene


@dataclass(frozen=True)
class Study:
    folder: Path
    protocol: Protocol

    @staticmethod
    def folder_of(path: Path) -> Path:
        """A protocol file's study lies beside it, under its name."""
        return path.with_suffix("") if path.suffix.lower() == ".toml" else path

    @classmethod
    def is_at(cls, path: Path) -> bool:
        return (cls.folder_of(path) / "study.json").is_file()

    @classmethod
    def open(cls, path: Path) -> "Study":
        """The study in a folder, or that of a protocol file."""
        folder = cls.folder_of(path)
        file = folder / "study.json"
        if not file.is_file():
            raise InputError(f"There is no study in {folder}. `tutee study run` begins one.")
        data = parse_json(read_text(file), file)
        check_version(data.get("version") if isinstance(data, dict) else None, VERSION, file)
        return cls(folder, validated(Protocol, data, str(file)))

    @classmethod
    def planned(cls, folder: Path, protocol: Protocol) -> "Study":
        """A new study, or the one in the folder if it has the same protocol. Writes nothing."""
        if cls.is_at(folder):
            if changed := protocol.differences(cls.open(folder).protocol):
                raise InputError(
                    f"The study in {folder} began with other settings ({', '.join(changed)}). "
                    "Change them back, or begin a new study with another --out."
                )
        elif folder.is_file() or any(folder.glob("[!.]*")):
            raise InputError(
                f"{folder} is neither a study nor an empty folder. Give another --out."
            )
        return cls(folder, protocol)

    def begin(self) -> None:
        if not self.is_at(self.folder):
            write_atomically(self.folder / "study.json", self.protocol.model_dump_json() + "\n")

    @property
    def labels(self) -> Path:
        return self.folder / "labels"

    def log_path(self, participant: str) -> Path:
        return self.folder / "participants" / safe_stem(participant) / "log.jsonl"

    def logs(self) -> list[Log]:
        logs = [Log(path) for path in sorted(self.folder.glob("participants/*/log.jsonl"))]
        seen: dict[str, Path] = {}
        for log in (logs := [log for log in logs if log.events]):
            if (first := seen.setdefault(log.participant.casefold(), log.path)) != log.path:
                raise InputError(f"{first} and {log.path} are both of {quoted(log.participant)}.")
        if not logs:
            raise InputError(f"Nobody has taken part in {self.folder} yet.")
        return logs
