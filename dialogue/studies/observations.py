"""Flattens a study's logs and labels into a row for each turn, dialogue, game and answer."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dialogue.agents import load_reasoner
from dialogue.collecting.results import grouped
from dialogue.collecting.sheets import read_sheet
from dialogue.experiments.trials import by_direction
from dialogue.notebook import Notebook, is_follow_up
from dialogue.scoring import accuracy
from dialogue.studies import records
from dialogue.studies.informativeness import facts_in, informativeness
from dialogue.studies.protocol import Protocol, Step
from dialogue.studies.questionnaire import CONFUSING
from dialogue.studies.records import Exchange, Log, Study
from dialogue.transcript import count_turns, read_lesson
from games.errors import InputError
from games.rulebook import Rulebook
from nlu_nlg.mrl import Meaning, parse
from nlu_nlg.mrl.acts import Inform

Row = dict[str, Any]


@dataclass
class Observations:
    """`knowledge` has a row for each kind of win in each finished dialogue."""

    protocol: Protocol
    participants: list[Row] = field(default_factory=list)
    turns: list[Row] = field(default_factory=list)
    dialogues: list[Row] = field(default_factory=list)
    knowledge: list[Row] = field(default_factory=list)
    games: list[Row] = field(default_factory=list)
    answers: list[Row] = field(default_factory=list)

    @property
    def caveat(self) -> str:
        """Keeps scripted input from passing for a person's."""
        scripted = sum(not row["keyboard"] for row in self.participants)
        return (
            f"For {scripted} of {len(self.participants)} ids, input came from a pipe or a file, "
            "not a keyboard."
        ) * bool(scripted)


def agreed_labels(path: Path) -> dict[str, str]:
    """Each reply's commonest label, or among equals the latest."""
    latest_first = sorted(read_sheet(path, "label"), key=lambda entry: entry.time, reverse=True)
    return {
        reply: Counter(entry.mrl for entry in some).most_common(1)[0][0]
        for reply, some in grouped(latest_first, lambda entry: entry.id).items()
    }


def observe(study: Study, labels: Path | None = None) -> Observations:
    has_labels = labels or study.labels.exists()
    agreed = agreed_labels(labels or study.labels) if has_labels else {}
    seen = Observations(study.protocol)
    for log in study.logs():
        _observe(log, agreed, seen)
    return seen


def _observe(log: Log, labels: Mapping[str, str], seen: Observations) -> None:
    who = {"participant": log.participant}
    steps = {(step.kind, step.number): step for step in seen.protocol.steps(log.participant)}

    def step_of(kind: Any, number: int) -> Step:
        if (kind, number) not in steps:
            raise InputError(f"{log.path} has a {kind} {number}, and the protocol has none.")
        return steps[kind, number]

    keyboard = all(began.keyboard for began in log.every(records.Began))
    finished = bool(log.every(records.Ended))
    seen.participants.append(who | {"finished": finished, "keyboard": keyboard})
    exchanges = grouped(log.every(Exchange), lambda exchange: exchange.dialogue)
    for number, some in exchanges.items():
        seen.turns += (who | row for row in _turns(log, step_of("dialogue", number), some, labels))
    for ended in log.every(records.Learned):
        condition, some = step_of("dialogue", ended.dialogue).condition, exchanges[ended.dialogue]
        learned, truth = Rulebook.from_dict(ended.rulebook, str(log.path)), condition.truth
        where = who | {"condition": condition.name, "dialogue": ended.dialogue}
        turns = count_turns(read_lesson(log.lesson_path(ended.dialogue)).transcript)
        length = {"turns": turns, "seconds": sum(one.seconds for one in some)}
        score = accuracy(learned, truth)
        seen.dialogues.append(where | length | score._asdict())
        known = by_direction(learned, truth) | {"all": score.recall}
        seen.knowledge += (where | {"win_type": kind, "known": x} for kind, x in known.items())
    moves = Counter(moved.game for moved in log.every(records.Moved))
    for played in log.every(records.Played):
        step = step_of("game", played.game)
        began = "participant" if step.first else "agent"
        game = {"condition": step.condition.name, "after_dialogue": step.after, "began": began}
        seen.games.append(who | game | {"moves": moves[played.game], **_columns(played)})
    seen.answers += (who | _columns(answer) for answer in log.every(records.Answered))


def _columns(event: records.Event) -> Row:
    return event.model_dump(mode="json", exclude={"entry", "scene"})


def _turns(
    log: Log, step: Step, exchanges: list[Exchange], labels: Mapping[str, str]
) -> Iterator[Row]:
    """Each reply is weighed against what the agent had been told by then."""
    path, truth = log.lesson_path(step.number), step.condition.truth
    transcript = read_lesson(path).transcript
    notebook = Notebook(truth.equipment, load_reasoner(step.condition.agent), step.seed)
    confusing = log.answers().get((CONFUSING.name, None), "").split()
    for exchange in exchanges:
        if exchange.entry >= len(transcript):
            raise InputError(f"{path} lacks turn {exchange.turn}, which {log.path} has.")
        for entry in transcript[len(notebook.entries) : exchange.entry]:
            notebook.note(entry)
        label, read = labels.get(log.reply_id(exchange)), parse(exchange.mrl)
        meant, puzzled = parse(label) if label else read, str(exchange.turn) in confusing
        counts = not (puzzled or is_follow_up(parse(exchange.asked)))
        yield {
            "condition": step.condition.name,
            **_columns(exchange),
            "label": label,
            "act_right": read.act == meant.act if label else None,
            "meaning_right": _mean_the_same(read, meant, notebook) if label else None,
            "confusing": puzzled,
            "informativeness": informativeness(meant, notebook, truth) if counts else None,
        }


def _mean_the_same(one: Meaning, other: Meaning, notebook: Notebook) -> bool:
    """`row(1)` and `span(a1,d1)` are two ways to say one thing on a 4×4 board."""

    def gist(meaning: Meaning) -> object:
        told = set(meaning.statements)
        facts = facts_in(meaning, notebook)
        rest = set(meaning.acts) - told - set(meaning.every(Inform))
        return (set(facts), rest) if facts else set(meaning.acts)

    return one == other or gist(one) == gist(other)
