"""The counts of Zare et al., section 8, with ratings and the agreement between people."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from dialogue.collecting.agreement import agreement
from dialogue.collecting.results import Results, Share, grouped
from dialogue.collecting.sheets import SCALES, Entry, Sheet, as_row, read_entries
from dialogue.collecting.views import is_agents
from nlu_nlg.corpus import Row, read_rows

_WORD = re.compile(r"\w+(?:['’]\w+)*")


def _is_entry(row: Row) -> bool:
    return {"kind", "by"} <= row.fields.keys() and ".jsonl, line" in row.where


def gather(sources: Iterable[str]) -> tuple[list[Row], list[Entry]]:
    """The rows of any corpora, and the entries among them. An entry given twice counts once."""
    rows = [row for source in sources for row in read_rows(source)]
    files = dict.fromkeys(row.where.rpartition(", line")[0] for row in rows if _is_entry(row))
    found = (entry for file in files for entry in read_entries(Path(file)))
    by_kind = grouped(found, lambda entry: entry.kind).items()
    entries = [e for kind, some in by_kind for e in Sheet(Path(), kind, some).entries.values()]
    written = {(e.id, e.author): as_row(e.model_dump()) for e in entries if e.kind != "rating"}
    return [row for row in rows if not _is_entry(row)] + list(written.values()), entries


def _dialogue(row: Row) -> tuple[str, ...]:
    """Two people's translations of one dialogue are two dialogues."""
    who = row.fields.get("participant", row.author)
    return str(who), str(row.fields.get("seed")), str(row.fields["dialogue"])


def _counts(rows: Sequence[Row]) -> dict[str, int]:
    words = [word for row in rows for word in _WORD.findall(row.text.casefold())]
    placed = [row for row in rows if "dialogue" in row.fields]
    return {
        "dialogues": len(set(map(_dialogue, placed))),
        "exchanges": len({(_dialogue(row), str(row.fields.get("turn"))) for row in placed}),
        "utterances": len(rows),
        "tokens": len(words),
        "types": len(set(words)),
    }


def _by(column: str, groups: dict[str, list[Row]]) -> list[dict[str, Any]]:
    return [{column: name, **_counts(rows)} for name, rows in groups.items() if name]


def _means(ratings: Sequence[Entry]) -> dict[str, Any]:
    means = {scale: fmean(getattr(one, scale) for one in ratings) for scale in SCALES}
    return {"ratings": len(ratings), **means}


def _agreement(entries: Sequence[Entry]) -> Iterator[dict[str, Any]]:
    for kind, column in (*(("rating", scale) for scale in SCALES), ("label", "mrl")):
        items = grouped((one for one in entries if one.kind == kind), lambda one: one.id)
        judged = ([getattr(one, column) for one in some] for some in items.values())
        if items:
            count, same, alpha = agreement(judged, ordinal=kind == "rating")
            yield {"on": column, "items": count, "same": same and Share(same), "alpha": alpha}


def corpus_counts(rows: Sequence[Row], entries: Sequence[Entry]) -> list[Results]:
    """The tables that have anything in them."""
    sides = grouped(rows, lambda row: "agent (NLG)" if is_agents(row) else "teacher (NLU)")
    partners = grouped(rows, lambda row: str(row.fields.get("informativeness", "")))
    ratings = [entry for entry in entries if entry.kind == "rating"]
    rated = [("all", "", ratings)] if ratings else []
    rated += [("author", *group) for group in grouped(ratings, lambda one: one.author).items()]
    rated += [("rater", *group) for group in grouped(ratings, lambda one: one.by).items()]
    tables = [
        Results("counts", "Counts", _by("part", {"all": list(rows), **sides} if rows else {})),
        Results(
            "partners",
            "By the simulated partner's informativeness",
            _by("informativeness", dict(sorted(partners.items(), reverse=True))),
        ),
        Results("authors", "By author", _by("author", grouped(rows, lambda row: row.author))),
        Results(
            "ratings",
            "Mean ratings, from 1 to 5",
            [{"group": role, "who": who, **_means(some)} for role, who, some in rated],
        ),
        Results(
            "agreement",
            "Agreement, on the items that two or more people judged",
            list(_agreement(entries)),
            "Alpha is Krippendorff's: 1 is perfect, and 0 is chance.",
        ),
    ]
    return [table for table in tables if table.rows]
