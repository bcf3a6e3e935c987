"""The tables of a study's report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dialogue.collecting.results import Results, Share, grouped, share, spread
from dialogue.studies.observations import Observations, Row
from nlu_nlg.mrl import Signal, parse

POINTS = range(1, 6)
_BANDS = {"under 50%": 0.5, "50% to 80%": 0.8, "80% to 95%": 0.95, "95% and up": 2.0}


def _by(column: str, rows: Sequence[Row]) -> dict[str, list[Row]]:
    return grouped(rows, lambda row: str(row[column]))


def _by_condition(seen: Observations, rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    """In the protocol's order."""
    groups = _by("condition", rows)
    return ((c.name, groups[c.name]) for c in seen.protocol.conditions if c.name in groups)


def _knowledge(seen: Observations) -> Results:
    rows = [
        {"condition": name, "win_type": kind, **spread([one["known"] for one in some], Share)}
        for name, group in _by_condition(seen, seen.knowledge)
        for kind, some in _by("win_type", group).items()
    ]
    return Results("knowledge", "Share of the wins known after a dialogue (Table 5)", rows)


def _dialogues(seen: Observations) -> Results:
    rows = [
        {"condition": name, "count": len(some)}
        | {f"{key}_turns": x for key, x in spread([one["turns"] for one in some]).items()}
        | {measure: share(one[measure] for one in some) for measure in ("precision", "f1", "exact")}
        for name, some in _by_condition(seen, seen.dialogues)
    ]
    return Results("dialogues", "Finished dialogues: their length, and the rules learned", rows)


def _understanding(seen: Observations) -> Results:
    read = [turn for turn in seen.turns if turn["source"] == "nlu"]
    bands = grouped(read, lambda t: next(b for b, top in _BANDS.items() if t["confidence"] < top))
    groups = [("all", read)] if read else []
    if len(seen.protocol.conditions) > 1:
        groups += ((f"condition {name}", some) for name, some in _by_condition(seen, read))
    groups += ((f"confidence {band}", bands[band]) for band in _BANDS if band in bands)
    rows: list[Row] = []
    for name, some in groups:
        labelled = [turn for turn in some if turn["label"]]
        right = {key: share(t[key] for t in labelled) for key in ("act_right", "meaning_right")}
        rows.append({"group": name, "replies": len(some), "labelled": len(labelled), **right})
    waiting = sum(not turn["label"] for turn in read)
    note = (
        f"Replies without a label: {waiting:,}. `tutee corpus label` takes the least confident "
        "first, so accuracy reads low until all have one."
    )
    return Results("understanding", "The NLU against the labels", rows, note * bool(waiting))


def _informativeness(seen: Observations) -> Results:
    scored = [turn for turn in seen.turns if turn["informativeness"] is not None]
    groups = [*_by("participant", scored).items(), ("(all)", scored)] if scored else []
    rows = [
        {
            "participant": name,
            "answers": len(some),
            "mean": share(turn["informativeness"] for turn in some),
            "fully_informative": share(turn["informativeness"] == 1 for turn in some),
            "without_demonstrations": share(
                turn["informativeness"]
                for turn in some
                if Signal.NEW_WIN not in parse(turn["asked"])
            ),
        }
        for name, some in groups
    ]
    guessed = sum(turn["source"] == "nlu" and not turn["label"] for turn in scored)
    note = f"Answers taken as the NLU read them, for want of a label: {guessed:,}."
    title = "Informativeness, against a partner who tells all"
    return Results("informativeness", title, rows, note * bool(guessed))


def _games(seen: Observations) -> Results:
    results = {"wins": "agent", "losses": "participant", "draws": "draw"}
    rows = [
        {"condition": name, "games": len(some)}
        | {key: share(game["winner"] == who for game in some) for key, who in results.items()}
        for name, some in _by_condition(seen, seen.games)
    ]
    return Results("games", "The agent's games, judged by the true rules", rows)


def _questionnaire(seen: Observations) -> Iterator[Results]:
    given = _by("name", [row for row in seen.answers if row["answer"]])
    scales: list[Row] = []
    comments = []
    for item in seen.protocol.questions:
        if (answers := given.get(item.name, [])) and item.scale:
            points = [int(row["answer"]) for row in answers]
            summary, counts = spread(points), Counter(points)
            scales.append(
                {"question": item.name, "answers": len(points)}
                | {key: summary[key] for key in ("mean", "sd")}
                | {str(point): counts[point] for point in POINTS}
            )
            continue
        for row in answers:
            about = item.name + f", turn {row['turn']}" * bool(row["turn"])
            comments.append({"question": about} | {k: row[k] for k in ("participant", "answer")})
    yield Results("questionnaire", "The questionnaire's scales, from 1 to 5", scales)
    yield Results("comments", "The questionnaire's other answers", comments)


def summaries(seen: Observations) -> list[Results]:
    """The tables for the screen."""
    return [
        Results("participants", "Participants", seen.participants, seen.caveat),
        _knowledge(seen),
        _dialogues(seen),
        _understanding(seen),
        _informativeness(seen),
        _games(seen),
        *_questionnaire(seen),
    ]


def details(seen: Observations) -> list[Results]:
    """The rows behind them, for a researcher's own analysis."""
    names = ("turns", "dialogues", "knowledge", "games", "answers")
    return [Results(f"all-{name}", name, getattr(seen, name)) for name in names]
