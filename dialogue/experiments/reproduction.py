"""Runs the experiments of Zare et al., section 7, and ours, and writes their tables and plots."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from dialogue.experiments import design, plots, tables
from dialogue.experiments.design import GAMES, Size
from dialogue.experiments.provenance import source_digest, versions
from dialogue.experiments.tables import Table
from dialogue.experiments.trials import Record, run_match, run_study
from dialogue.rl.files import write_atomically
from dialogue.rl.runs import RunError, run_jobs
from games.errors import InputError
from games.matches import AGENTS as PLAYERS
from games.rulebook import standard_rulebook


def reproduce(
    folder: Path,
    size: Size,
    agents: Sequence[str] = ("paper", "default"),
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
) -> list[Path]:
    """Run whatever `folder` does not yet hold, and give the files that were written."""
    # The code changes between versions too, and runs of two agents must never share a table.
    made_with = versions() | {"source": source_digest()}
    run = partial(run_jobs, folder=folder / "runs", workers=workers, scheduler=scheduler)
    studies = [one | {"versions": made_with} for one in design.studies(size, agents, seed)]
    try:
        results = list(zip(studies, run(run_study, studies, description="Dialogues"), strict=True))
        records = [
            {key: study[key] for key in ("agent", "policy", "seed")} | record
            for study, result in results
            for record in result["records"]
        ]
        labels, matches = zip(*_matches(records, size, seed), strict=True)
        scores = run(run_match, [m | {"versions": made_with} for m in matches], description="Games")
    except RunError as error:
        raise InputError(str(error)) from None
    found = {
        "figure-3": tables.learning_curves(results),
        "figure-4": tables.consecutive_dialogues(records),
        "table-2": tables.act_frequencies(records),
        "table-3": tables.final_knowledge(records),
        "table-4": tables.match_results([a | b for a, b in zip(labels, scores, strict=True)]),
        "returns": tables.policy_returns(records),
        "accuracy": tables.accuracies(records),
        "stopping": tables.stopping(records),
    }
    about = {"size": asdict(size), "agents": list(agents), "seed": seed, "versions": made_with}
    written: dict[str, str | bytes] = {"about.json": json.dumps(about, indent=2) + "\n"}
    written |= {f"{name}.csv": _as_csv(table) for name, table in found.items() if table}
    written |= {f"{name}.png": draw(found[name]) for name, draw in plots.PLOTS.items()}
    for name, content in written.items():
        write_atomically(folder / name, content)
    return [folder / name for name in written]


def _matches(records: Sequence[Record], size: Size, seed: int) -> Iterator[tuple[Record, Record]]:
    """Table 4's labels and jobs. Every condition plays on the same seeds."""
    learned = {
        condition: [record["learned"] for record in group if record["learned"]][: size.matches]
        for condition, group in tables.grouped(tables.conditions(records), tables.CONDITION).items()
    }
    for game in GAMES:
        rules = standard_rulebook(game).as_dict() | {"name": "learned"}
        learned["true rules", game, "", ""] = [rules] * size.matches
    for condition, rulebooks in learned.items():
        for player in PLAYERS:
            for own, rulebook in enumerate(rulebooks, start=seed):
                match = {"player": player, "games": size.games // size.matches, "seed": own}
                label = dict(zip(tables.CONDITION, condition, strict=True))
                yield label | match, match | {"learned": rulebook}


def _as_csv(table: Table) -> str:
    def shown(value: Any) -> Any:
        return round(value, 5) if isinstance(value, float) else value

    text = io.StringIO()
    writer = csv.DictWriter(text, list(table[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: shown(value) for name, value in row.items()} for row in table)
    return text.getvalue()
