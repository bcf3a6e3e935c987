"""Turns the records of dialogues into tables. Every interval is a 95% one, across seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from dialogue.agents import BASELINES
from dialogue.experiments.design import GAMES, HOUSE, MAIN_LEVELS, WILD, Study, level_name
from dialogue.experiments.trials import ADAPTIVE, DIRECTIONS, GLOBAL_ACTS, LOCAL_ACTS, TEN, Record
from dialogue.rl.intervals import mean_interval
from dialogue.rulebook_generator import EQUIPMENT_CYCLE

Table = list[dict[str, Any]]
Measure = Callable[[Sequence[Record]], float | None]

CONDITION = ("agent", "rules", "policy", "informativeness")
_WINDOWS = {"paper": 20, "default": 4}


def mean_of(name: str) -> Measure:
    return lambda records: fmean(record[name] for record in records)


def means(*names: str) -> dict[str, Measure]:
    return {name: mean_of(name) for name in names}


def grouped(records: Iterable[Record], keys: Sequence[str]) -> dict[tuple[Any, ...], list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in keys)].append(record)
    return groups


def summarise(
    records: Iterable[Record], keys: Sequence[str], measures: Mapping[str, Measure]
) -> Table:
    """A row for each value of `keys`, with each measure's mean over the seeds, and its margin."""
    table = []
    for values, group in grouped(records, keys).items():
        seeds = list(grouped(group, ["seed"]).values())
        row = dict(zip(keys, values, strict=True)) | {"seeds": len(seeds), "count": len(group)}
        for name, measure in measures.items():
            found = [value for value in map(measure, seeds) if value is not None]
            interval = mean_interval(found) if found else None
            row[name] = interval and interval.mean
            row[f"{name}_margin"] = interval and interval.margin
        table.append(row)
    return table


def _where(records: Iterable[Record], **allowed: Sequence[Any]) -> list[Record]:
    return [r for r in records if all(r[key] in values for key, values in allowed.items())]


def _single(records: Iterable[Record], **allowed: Sequence[Any]) -> list[Record]:
    """Dialogues with the standard partner that start from nothing."""
    return _where(records, sittings=[1], partner=["standard"], **allowed)


def _self_stopped(records: Iterable[Record], **allowed: Sequence[Any]) -> list[Record]:
    return [record for record in _single(records, **allowed) if record["most_turns"] > TEN]


def learning_curves(results: Iterable[tuple[Study, Record]]) -> Table:
    """Figure 3. The default agent's one policy is shown by the game and partner that it met."""

    def points() -> Iterator[Record]:
        for study, result in results:
            agent, history = study["agent"], result["history"]
            if history and (agent == "paper" or study["policy"] == ADAPTIVE):
                width = -(-len(history) // _WINDOWS[agent])
                for number, (level, reward) in enumerate(history):
                    game = study["training"]["game"]
                    yield {
                        "agent": agent,
                        "rules": game or EQUIPMENT_CYCLE[number % len(EQUIPMENT_CYCLE)],
                        "informativeness": level,
                        "dialogues": min((number // width + 1) * width, len(history)),
                        "seed": study["seed"],
                        "reward": reward,
                    }

    return summarise(points(), ("agent", "rules", "informativeness", "dialogues"), means("reward"))


def consecutive_dialogues(records: Sequence[Record]) -> Table:
    """Figure 4. The return is that of all the dialogues so far."""
    series = (record for record in records if record["sittings"] > 1)
    return summarise(series, (*CONDITION, "sitting"), means("return", "recall"))


def act_frequencies(records: Sequence[Record]) -> Table:
    """Table 2. As there, the global acts share out the turns, and the local ones `WinC()`."""

    def share(act: str, among: Sequence[str]) -> Measure:
        def measure(group: Sequence[Record]) -> float | None:
            total = sum(record["acts"].get(name, 0) for record in group for name in among)
            return sum(record["acts"].get(act, 0) for record in group) / total if total else None

        return measure

    shares = {act: share(act, acts) for acts in (GLOBAL_ACTS, LOCAL_ACTS) for act in acts}
    learned = (r for r in _self_stopped(records, rules=GAMES) if r["policy"] not in BASELINES)
    return summarise(learned, CONDITION, shares | means("turns"))


def conditions(records: Sequence[Record]) -> list[Record]:
    """The dialogues behind Tables 3 and 4."""
    return [
        record
        for record in _single(records, rules=GAMES, informativeness=MAIN_LEVELS)
        if record["kept"]
    ]


def final_knowledge(records: Sequence[Record]) -> Table:
    """Table 3, after ten turns."""
    measures = means(*DIRECTIONS.values(), "precision_10", "recall_10")
    return summarise(conditions(records), CONDITION, measures)


def match_results(matches: Sequence[Record]) -> Table:
    """Table 4. Each match has a seed, and a learned rulebook, of its own."""

    def share(**points: float) -> Measure:
        return lambda group: fmean(
            sum(match[name] * worth for name, worth in points.items()) / match["games"]
            for match in group
        )

    measures = {name: share(**{name: 1}) for name in ("wins", "draws", "losses")}
    measures["score"] = share(wins=1, draws=0.5)
    table = summarise(matches, (*CONDITION, "player", "games"), measures)
    return [row | {"games": row["games"] * row["count"]} for row in table]


def accuracies(records: Sequence[Record]) -> Table:
    """What the shipped policies know after ten turns, with every partner."""
    shipped = _where(records, policy=["trained"], sittings=[1], informativeness=MAIN_LEVELS)
    standard = _where(shipped, agent=["default"], rules=GAMES)
    together = [record | {"rules": "standard games"} for record in standard]
    measures = means("f1_10", "exact_10", "precision_10", "recall_10")
    return summarise(together + shipped, ("agent", "rules", "partner", "informativeness"), measures)


def stopping(records: Sequence[Record]) -> Table:
    """How the shipped default policy ends a lesson when nothing cuts it off."""

    def right_when_sure(group: Sequence[Record]) -> float | None:
        sure = [record["exact"] for record in group if record["sure"]]
        return fmean(sure) if sure else None

    lessons = _self_stopped(records, policy=["trained"], rules=[HOUSE, WILD])
    measures = means("turns", "f1", "exact", "sure") | {"right_when_sure": right_when_sure}
    return summarise(lessons, CONDITION, measures)


def policy_returns(records: Sequence[Record]) -> Table:
    """Each policy's return, and its shortfall from the learned one's on the same dialogues."""
    lessons = _self_stopped(records, informativeness=MAIN_LEVELS)
    lessons = _where(lessons, agent=["paper"]) + _where(lessons, rules=[HOUSE])
    lessons = [record for record in lessons if record["policy"] != "trained"]
    paired = []
    for (agent, _, level, _), group in grouped(
        lessons, ("agent", "rules", "informativeness", "seed")
    ).items():
        learned = _where(group, policy=[level_name(level) if agent == "paper" else ADAPTIVE])
        best = {name: mean_of(name)(learned) for name in ("return", "return_10")}
        paired += [
            record | {f"{name}_shortfall": value - record[name] for name, value in best.items()}
            for record in group
        ]
    names = ("return", "return_shortfall", "return_10", "return_10_shortfall", "turns", "f1")
    return summarise(paired, CONDITION, means(*names))
