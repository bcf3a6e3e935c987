"""A study's protocol: its TOML file, and the order that it gives each participant."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from dialogue.agents import AGENTS, shipped_name
from dialogue.knowledge import load_rules
from dialogue.rl.seeds import derive_seed, generator
from dialogue.studies.questionnaire import USUAL, Item
from dialogue.table.levels import checked_level
from games.equipment import Equipment
from games.errors import InputError
from games.files import nearest, quoted, read_text, validated
from games.rulebook import Rulebook
from nlu_nlg.corpus import shipped
from nlu_nlg.understanding.loading import SHIPPED, model_folder

VERSION = 1
MAX_REPEATS = 100

_BUILT_IN = {
    "default",
    "embedded",
    "plain",
    "trained",
    "greedy",
    "demonstrations",
    "random",
    *AGENTS,
}
_MODEL_FILES = (".safetensors", ".npz", ".json")


class _Settings(BaseModel):
    """The keys that a protocol gives to all its conditions, and that each may set for itself."""

    model_config = ConfigDict(extra="forbid")

    game: str = ""
    agent: str = "default"
    policy: str | None = None
    nlu: str = "default"
    nlg: str = "default"
    dialogues: StrictInt = Field(default=2, ge=0, le=MAX_REPEATS)
    turns: StrictInt = Field(default=20, ge=1, le=500)
    games: StrictInt = Field(default=0, ge=0, le=MAX_REPEATS)
    level: str = "medium"
    knows: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _ignore_case(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {
            key.lower(): value.lower()
            if key.lower() != "name" and str(value).lower() in _BUILT_IN
            else value
            for key, value in data.items()
        }


class _Named(_Settings):
    name: str = Field(min_length=1, max_length=40)


class _File(_Settings):
    seed: StrictInt = Field(default=0, ge=0)
    welcome: str = ""
    conditions: list[_Named] = Field(default=[], max_length=MAX_REPEATS)
    questions: list[Item] = []


class Condition(_Named):
    """A condition with all that it refers to, so that a later change to any of it shows.

    Attributes:
        rules: The true rulebook.
        known: The rulebook that `knows` names.
        weights: A checksum of each model's files.
    """

    rules: dict[str, Any]
    known: dict[str, Any] | None = None
    weights: dict[str, str] = {}

    @property
    def truth(self) -> Rulebook:
        return Rulebook.from_dict(self.rules)


class Step(NamedTuple):
    """One dialogue or game of a participant's.

    Attributes:
        number: Its place among their dialogues, or among their games, from 1.
        after: For a game, the dialogue whose rules the agent plays by, unless it `knows` others.
        first: Whether the participant begins the game.
    """

    kind: Literal["dialogue", "game"]
    number: int
    condition: Condition
    seed: int
    after: int | None = None
    first: bool = True


class Protocol(BaseModel):
    """A protocol as its study's folder keeps it."""

    model_config = ConfigDict(extra="forbid")

    version: int = VERSION
    seed: int = Field(ge=0)
    welcome: str
    conditions: list[Condition] = Field(min_length=1)
    questions: list[Item]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for what, some in (("condition", self.conditions), ("question", self.questions)):
            ((name, count),) = Counter(one.name for one in some).most_common(1)
            if count > 1:
                raise ValueError(f"{count} {what}s are called {quoted(name)}")
        return self

    def steps(self, participant: str) -> list[Step]:
        """All the dialogues in a random order, then all the games in another."""
        who = participant.casefold()
        rng = generator(self.seed, "order", who)
        talks = [one for one in self.conditions for _ in range(one.dialogues)]
        steps = [
            Step("dialogue", n, talks[index], derive_seed(self.seed, "dialogue", who, n))
            for n, index in enumerate(rng.permutation(len(talks)), start=1)
        ]
        games = []
        for condition in self.conditions:
            own = [step.number for step in steps if step.condition is condition]
            start = int(rng.integers(2))
            for n in range(condition.games):
                after = None if condition.known else own[n % len(own)]
                games.append((condition, after, (start + n) % 2 == 0))
        for n, index in enumerate(rng.permutation(len(games)), start=1):
            condition, after, first = games[index]
            seed = derive_seed(self.seed, "game", who, n)
            steps.append(Step("game", n, condition, seed, after, first))
        return steps

    def differences(self, other: "Protocol") -> list[str]:
        """The keys in which two protocols differ."""
        pairs = [(dict(self), dict(other))]
        if len(self.conditions) == len(other.conditions):
            pairs[0][0].pop("conditions")
            pairs += zip(map(dict, self.conditions), map(dict, other.conditions), strict=True)
        return sorted({key for ours, theirs in pairs for key in ours if ours[key] != theirs[key]})


def located(spec: str, folder: Path) -> str:
    """A name as it stands, or the path that it means from the protocol's folder."""
    is_path = spec not in _BUILT_IN and ((folder / spec).exists() or "/" in spec)
    return str(folder / spec) if is_path else spec


def _rulebook(spec: str, folder: Path) -> Rulebook:
    is_file = Path(spec).suffix or (folder / spec).is_file()
    first, *others = load_rules(str(folder / spec) if is_file else spec)
    if others:
        raise InputError(f"{spec} holds {len(others) + 1} rulebooks, and a condition takes one.")
    return first


def _weights(settings: _Settings, folder: Path, equipment: Equipment) -> dict[str, str]:
    checksums = {}
    for part in ("nlu", "nlg", "policy"):
        spec = located(getattr(settings, part) or "trained", folder)
        model: Path | None
        if part == "nlu" and spec in SHIPPED:
            model = model_folder(spec)
        elif (part, spec) == ("policy", "trained"):
            model = shipped("policies", shipped_name(settings.agent, equipment))
        else:
            model = None if spec in _BUILT_IN else Path(spec)
        if model and model.is_dir():
            files = sorted(one for one in model.iterdir() if one.suffix in _MODEL_FILES)
            kept = (one.read_bytes() for one in files if not one.name.startswith("checkpoint"))
            checksums[part] = sha256(b"".join(kept)).hexdigest()[:16]
    return checksums


def _condition(settings: _Named, folder: Path) -> Condition:
    if settings.agent not in AGENTS:
        hint = nearest(settings.agent, AGENTS) or f" Choose {', '.join(AGENTS)}."
        raise InputError(f"Unknown agent {quoted(settings.agent)}.{hint}")
    if not settings.game.strip():
        raise InputError('Name the game to teach, as in game = "quarto".')
    truth = _rulebook(settings.game, folder)
    known = _rulebook(settings.knows, folder) if settings.knows else None
    if not truth.wins:
        raise InputError(f"{settings.game} has no way to win.")
    if known and known.equipment != truth.equipment:
        raise InputError(f"{settings.knows} and {settings.game} are for different equipment.")
    if not (settings.dialogues or (settings.games and known)):
        raise InputError("With no dialogues, set games, and the rules that the agent knows.")
    settings.level = checked_level(settings.level)
    return Condition(
        **settings.model_dump(),
        rules=truth.as_dict(),
        known=known.as_dict() if known else None,
        weights=_weights(settings, folder, truth.equipment),
    )


def read_protocol(path: Path) -> Protocol:
    try:
        data = tomllib.loads(read_text(path, limit=2**18))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from None
    file = validated(_File, data, str(path))
    common = file.model_dump(include=set(_Settings.model_fields))
    conditions = []
    for own in file.conditions or [_Named(name="main")]:
        try:
            settings = _Named(**common | own.model_dump(exclude_unset=True))
            conditions.append(_condition(settings, path.parent))
        except InputError as error:
            where = f", condition {quoted(own.name)}" * bool(file.conditions)
            raise InputError(f"{path}{where}: {error}") from None
    whole = {"seed": file.seed, "welcome": file.welcome.strip(), "conditions": conditions}
    return validated(Protocol, whole | {"questions": [*USUAL, *file.questions]}, str(path))
