"""`tutee understand`, `tutee train nlu` and `tutee evaluate nlu`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dialogue.cli.lines import Answer, answer_lines
from dialogue.cli.options import AsJson, Attention, Minutes, ModelFolder, Patience, Seed
from games.errors import InputError

if TYPE_CHECKING:
    from games.equipment import Equipment
    from nlu_nlg.understanding.interpreter import Interpreter

DEFAULT_ENCODER = "cross-encoder/nli-deberta-v3-base"
_PLOTTED = 4

# An act, its MRL, the confidence and the detail.
_Result = tuple[str, str, float, float]
_SILENCE = ("Other", "Other()", 1.0, 1.0)
_FAILED = dict.fromkeys(("act", "mrl", "confidence"))


class Split(StrEnum):
    DEV = "dev"
    TEST = "test"


Model = Annotated[str, typer.Option("--nlu", help="default, embedded or a trained folder.")]
OutsideFolder = Annotated[
    Path | None,
    typer.Option(
        exists=True, file_okay=False, help="A folder with circa/, clinc150/ or english/ in it."
    ),
]


def _reply(text: str) -> tuple[str, str, "Equipment | None"]:
    """What was said, the question and the equipment. A blank line says nothing."""
    from games.equipment import Equipment
    from games.files import parse_json

    try:
        record = parse_json(text, "") if text else {"say": ""}
    except InputError:
        record = None
    fields = {key.lower(): v for key, v in record.items()} if isinstance(record, dict) else {}
    say, question = fields.get("say"), fields.get("question") or ""
    if not (isinstance(say, str) and isinstance(question, str)):
        raise InputError('expected JSON such as {"question": "...", "say": "..."}.')
    named = fields.get("equipment")
    return say, question, Equipment.from_dict(named) if named else None


class _Batches:
    """Reads the lines that arrive together in one pass, which is several times as fast."""

    def __init__(self, interpreter: "Interpreter") -> None:
        self._interpreter = interpreter
        self._read: dict[str, _Result | InputError] = {}

    def prepare(self, lines: list[str]) -> None:
        from nlu_nlg.understanding.dialects import Heard

        self._read, replies = {}, {}
        for line in lines:
            try:
                replies[line] = Heard.of(*_reply(line))
            except InputError as error:
                self._read[line] = error
        guesses = self._interpreter.guess([*replies.values()])
        for (line, heard), found in zip(replies.items(), guesses, strict=True):
            self._read[line] = found[0] if heard.say else _SILENCE

    def read(self, line: str) -> _Result:
        if isinstance(result := self._read[line], InputError):
            raise result
        return result


def _answer(read: Callable[[str], _Result], line: str) -> Answer:
    act, mrl, confidence, detail = read(line)
    record = {"act": act, "mrl": mrl, "confidence": round(confidence, 3)}
    return record | {"detail": round(detail, 3)}, f"{mrl}\t{confidence:.2f}"


def understand(
    nlu: Annotated[
        str, typer.Option(help="default, embedded, a trained folder or module:factory.")
    ] = "default",
    as_json: AsJson = False,
) -> None:
    """Read {"question", "say"} lines from standard input, and print what each reply means.

    A line may also name its "equipment". Each line in gives one line out.
    """
    from dialogue.language import best_reading, find_nlu
    from dialogue.plugins import is_factory
    from nlu_nlg.understanding.loading import load_interpreter

    if is_factory(nlu):
        plugin = find_nlu(nlu)

        def read(line: str) -> _Result:
            say, question, equipment = _reply(line)
            if not say.strip():
                return _SILENCE
            meaning, confidence, detail = best_reading(plugin, say, question, equipment)
            return meaning.act, str(meaning), confidence, detail

        answer_lines(partial(_answer, read), _FAILED, as_json)
    else:
        batches = _Batches(load_interpreter(nlu))
        answer_lines(partial(_answer, batches.read), _FAILED, as_json, batches.prepare)


def train_nlu(
    out: ModelFolder,
    corpus: Annotated[
        str | None,
        typer.Option(help="JSON lines, CSV, a folder or a hub name; else the shipped corpus."),
    ] = None,
    dev: Annotated[
        str | None, typer.Option(help="Held-out rows; else a tenth of the corpus, by author.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="A pretrained encoder's hub name or folder, or rnn for the paper's.",
            show_default=DEFAULT_ENCODER,
        ),
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(help="Go on from default, embedded or a trained folder.")
    ] = None,
    outside: OutsideFolder = None,
    dialogues: Annotated[
        str | None, typer.Option(help="Mix in the train.jsonl that `tutee corpus build` wrote.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="The most epochs to train.")] = None,
    patience: Patience = 3,
    minutes: Minutes = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train the model that reads replies. The same command resumes an interrupted run."""
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import check_source
    from nlu_nlg.understanding.loading import model_folder

    if start_from and encoder:
        raise InputError("--start-from keeps that model's encoder: leave --encoder out.")
    for source in filter(None, (corpus, dev, dialogues)):
        check_source(source)
    if start_from and model_folder(start_from).resolve() == out.resolve():
        raise InputError("--out must be another folder than --start-from.")

    from nlu_nlg.understanding.training import Plan, train

    pretrained = None if encoder == "rnn" else encoder or DEFAULT_ENCODER
    plan = Plan(
        out,
        corpus,
        dev,
        pretrained,
        start_from,
        outside,
        dialogues,
        epochs,
        patience,
        seed,
        minutes,
    )
    terminal = Terminal()
    progress = train(plan, terminal.notice)
    if as_json:
        print(json.dumps({"out": str(out), **asdict(progress)}))
    elif progress.finished:
        terminal.say(f"Saved the model in {out}. Use it with --nlu {out}")


def evaluate_nlu(
    nlu: Model = "default",
    corpus: Annotated[
        str | None, typer.Option(help="The rows to test on; else the shipped held-out batches.")
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(help="The rows that TF-IDF learns from; else the shipped training batches."),
    ] = None,
    split: Annotated[
        Split, typer.Option(case_sensitive=False, help="Which held-out rows.")
    ] = Split.TEST,
    outside: OutsideFolder = None,
    worst: Annotated[int, typer.Option(min=0, help="How many wrong readings to list.")] = 10,
    attention: Attention = None,
    as_json: AsJson = False,
) -> None:
    """Measure the model that reads replies, beside a TF-IDF baseline."""
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import check_source
    from nlu_nlg.understanding.loading import load_interpreter, model_folder
    from nlu_nlg.understanding.outside import Outside

    model_folder(nlu)
    for source in filter(None, (corpus, baseline)):
        check_source(source)
    public = Outside(outside)

    from nlu_nlg.understanding.curriculum import written
    from nlu_nlg.understanding.display import plot_attention, tables
    from nlu_nlg.understanding.evaluation import Evaluation
    from nlu_nlg.understanding.training import replies_in

    terminal, interpreter = Terminal(), load_interpreter(nlu)
    ours = interpreter.dialect.name == "tutee"

    def rows_of(source: str | None, part: str) -> list[Any]:
        if source is None:
            return written(part) if ours else []
        rows, dialect = replies_in(source, part)
        if dialect.name != interpreter.dialect.name:
            raise InputError(f"{source} is in another kind of MRL than {nlu} writes.")
        return rows

    if not (rows := rows_of(corpus, split)) or (outside and not ours):
        raise InputError(f"{nlu} writes a slot[value] MRL: measure it on a --corpus of that kind.")
    with terminal.busy("Measuring"):
        evaluation = Evaluation(interpreter, rows_of(baseline, "train"))
        report = evaluation.report(rows, worst)
        if outside:
            report.measures += evaluation.outside_measures(public, split, rows)
    if as_json:
        print(json.dumps({"model": "nlu", "nlu": nlu, **asdict(report)}))
    else:
        for table in tables(report):
            terminal.show(table)
    if attention:
        plot_attention(interpreter, rows[:: -max(len(rows) // _PLOTTED, 1)][:_PLOTTED], attention)
