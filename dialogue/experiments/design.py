"""Which policies `tutee reproduce` trains, and which trials it puts them through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dialogue.agents import BASELINES
from dialogue.experiments.provenance import shipped_policies
from dialogue.experiments.trials import ADAPTIVE, TEN, Trial
from dialogue.partners import PARTNERS
from dialogue.policies.courses import LEVELS

GAMES = ("quarto", "connect-four", "gobblet")
MAIN_LEVELS = (1.0, 0.5, 0.2)
# Tables 3 and 4: the level that the policy was trained for, and the partner's.
CONDITIONS = ((1.0, 1.0), (1.0, 0.5), (0.5, 0.5), (0.5, 1.0), (0.2, 0.2))
HOUSE, WILD = "house-rules", "wild-rules"
SITTINGS = 4

Study = dict[str, Any]


@dataclass(frozen=True)
class Size:
    """How much is run.

    Attributes:
        paper_training: Dialogues for each of the paper agent's policies.
        default_training: Dialogues for a one-level policy of the default agent. The adaptive one,
            which has all levels to learn, gets three times as many.
        seeds: For the paper agent, and for the shipped policies.
        default_seeds: For the default agent's policies that are trained afresh, and its baselines.
        dialogues: For each standard game and condition, over all seeds.
        rulebooks: How many a shipped policy meets from each file of invented rules, for each seed.
        compared: The same, for the policies whose returns are compared.
        matches: How many learned rulebooks share the `games` of a condition in Table 4.
    """

    paper_training: int
    default_training: int
    seeds: int
    default_seeds: int
    dialogues: int
    rulebooks: int
    compared: int
    games: int
    matches: int


SIZES = {
    "quick": Size(30, 5, 2, 2, 2, 2, 2, 4, 2),
    "standard": Size(1000, 250, 3, 5, 90, 120, 120, 200, 10),
    "full": Size(10_000, 10_000, 5, 5, 500, 120, 120, 200, 10),
}


def studies(size: Size, agents: Sequence[str], seed: int) -> list[Study]:
    found: list[Study] = []
    if "paper" in agents:
        for own in range(seed, seed + size.seeds):
            found += _paper(size, own)
    if "default" in agents:
        for own in range(seed, seed + size.default_seeds):
            found += _trained_afresh(size, own)
        for own in range(seed, seed + size.seeds):
            found += _shipped(size, own)
    return found


def _study(agent: str, policy: str, seed: int, trials: Sequence[Trial], **training: Any) -> Study:
    return {
        "agent": agent,
        "policy": policy,
        "seed": seed,
        "training": training,
        "trials": [list(trial) for trial in trials],
        "weights": shipped_policies(agent) if policy == "trained" else None,
    }


def level_name(level: float) -> str:
    return f"{level * 100:.0f}"


def _crossed(game: str, level: float, count: int, kept: int) -> list[Trial]:
    """The trials of Tables 3 and 4 for a policy of this level."""
    return [
        Trial(game, x, count, most_turns=TEN, kept=kept) for own, x in CONDITIONS if own == level
    ]


def _consecutive(game: str, level: float, count: int) -> Trial:
    return Trial(game, level, count, most_turns=TEN, sittings=SITTINGS)


def _paper(size: Size, seed: int) -> Iterator[Study]:
    count, kept = (-(-n // size.seeds) for n in (size.dialogues, size.matches))
    for game in GAMES:
        for level in LEVELS:
            trials = [Trial(game, level, count), *_crossed(game, level, count, kept)]
            trials += [_consecutive(game, level, count)] * (level in MAIN_LEVELS)
            training = {"game": game, "informativeness": level, "dialogues": size.paper_training}
            yield _study("paper", level_name(level), seed, trials, **training)
    trials = [Trial(game, level, count) for game in GAMES for level in MAIN_LEVELS]
    yield from (_study("paper", name, seed, trials) for name in BASELINES)


def _trained_afresh(size: Size, seed: int) -> Iterator[Study]:
    """The default agent's adaptive policy, and all that it is compared with."""
    count, kept = (-(-n // size.default_seeds) for n in (size.dialogues, size.matches))
    house = {level: Trial(HOUSE, level, size.compared) for level in MAIN_LEVELS}
    every, dialogues = list(house.values()), size.default_training
    mixed = {"game": None, "informativeness": None, "dialogues": dialogues * len(MAIN_LEVELS)}
    yield _study("default", ADAPTIVE, seed, every, **mixed)
    for level in MAIN_LEVELS:
        trials = [house[level], *(t for game in GAMES for t in _crossed(game, level, count, kept))]
        training = {"game": None, "informativeness": level, "dialogues": dialogues}
        yield _study("default", level_name(level), seed, trials, **training)
    yield from (_study("default", name, seed, every) for name in BASELINES)


def _shipped(size: Size, seed: int) -> Iterator[Study]:
    """The policies that ship with Tutee."""
    count, kept = (-(-n // size.seeds) for n in (size.dialogues, size.matches))
    standard = [Trial(game, x, count, kept=kept) for game in GAMES for x in LEVELS]
    standard += [_consecutive(game, x, -(-count // 3)) for game in GAMES for x in MAIN_LEVELS]
    invented = [Trial(HOUSE, x, size.rulebooks) for x in MAIN_LEVELS]
    invented += [Trial(WILD, x, size.rulebooks, most_turns=TEN) for x in MAIN_LEVELS]
    yield from (_study("default", "trained", seed, trials) for trials in (standard, invented))
    for partner in PARTNERS:
        if partner != "standard":
            trials = [Trial(HOUSE, x, size.rulebooks, partner, TEN) for x in MAIN_LEVELS]
            yield _study("default", "trained", seed, trials)
    strict = [Trial("quarto", x, 2 * count, most_turns=TEN) for x in MAIN_LEVELS]
    yield _study("strict", "trained", seed, strict)
