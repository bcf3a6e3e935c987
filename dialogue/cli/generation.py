"""`tutee say`, `tutee train nlg`, `tutee evaluate nlg` and `tutee corpus build`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from dialogue.cli.lines import Answer, answer_lines
from dialogue.cli.options import (
    AsJson,
    Attention,
    Minutes,
    ModelFolder,
    Nlg,
    Patience,
    Seed,
    folder_to_write,
)
from dialogue.cli.understanding import Split
from games.errors import InputError

if TYPE_CHECKING:
    from nlu_nlg.generation.slotted import SlotWriter
    from nlu_nlg.protocols import NLG

SHIPPED_DIALOGUES = 3600
MOST_DIALOGUES = 100_000

Jobs = Annotated[int, typer.Option(min=1, max=256, help="How many processes simulate dialogues.")]


def _load(spec: str) -> "NLG | SlotWriter":
    from dialogue.language import find_nlg
    from dialogue.plugins import is_factory
    from nlu_nlg.generation.loading import NAMES, load_trained

    return find_nlg(spec) if spec in NAMES or is_factory(spec) else load_trained(spec)


def say(
    nlg: Nlg = "default",
    equipment: Annotated[
        str | None, typer.Option(help="Name cells as on this board: a name or a TOML file.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other words.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Read MRL lines from standard input, and print each in English. One line in, one out."""
    from dialogue.language import sentence
    from games.equipment import load_equipment
    from nlu_nlg.mrl import parse
    from nlu_nlg.protocols import Scene

    scene = Scene(load_equipment(equipment) if equipment else None)
    model = _load(nlg)

    def words(mrl: str) -> str:
        if hasattr(model, "say"):
            return sentence(cast("NLG", model), parse(mrl), scene, seed)
        return model.write(mrl, seed)

    def answer(mrl: str) -> Answer:
        text = words(mrl) if mrl else ""
        return {"text": text}, text

    answer_lines(answer, {"text": None}, as_json)


def train_nlg(
    out: ModelFolder,
    corpus: Annotated[
        str | None,
        typer.Option(help="JSON lines, CSV, a folder or a hub name; else simulated dialogues."),
    ] = None,
    dev: Annotated[
        str | None,
        typer.Option(help="Held-out rows; else the corpus's dev split, or a tenth by author."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="The most epochs to train.")] = 10,
    patience: Patience = 3,
    minutes: Minutes = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: AsJson = False,
) -> None:
    """Train the model that words the agent's turns. The same command resumes a run."""
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import check_source
    from nlu_nlg.generation import parts

    for source in filter(None, (corpus, dev)):
        check_source(source)
    terminal = Terminal()
    if corpus:
        rows, held = parts.training_rows(corpus)
    else:
        from dialogue.corpus.building import training_rows

        terminal.notice(f"Simulating a corpus of {SHIPPED_DIALOGUES:,} dialogues.")
        rows, held = training_rows(SHIPPED_DIALOGUES, seed, jobs), []
    held = parts.held_out_rows(dev, "dev") if dev else held

    from nlu_nlg.generation.training import Plan, train

    progress = train(rows, held, Plan(out, epochs, patience, seed, minutes), terminal.notice)
    if as_json:
        print(json.dumps({"out": str(out), **asdict(progress)}))
    else:
        state = "Saved the model" if progress.finished else "Saved the best model so far"
        terminal.say(f"{state} in {out}. Use it with --nlg {out}")


def evaluate_nlg(
    nlg: Nlg = "default",
    corpus: Annotated[
        str | None,
        typer.Option(help="The rows to test on; else new dialogues in unseen phrasings."),
    ] = None,
    split: Annotated[
        Split, typer.Option(case_sensitive=False, help="Which held-out rows or phrasings.")
    ] = Split.TEST,
    dialogues: Annotated[
        int, typer.Option(min=6, max=MOST_DIALOGUES, help="How many to audit, without --corpus.")
    ] = 120,
    worst: Annotated[int, typer.Option(min=0, help="How many of the worst cases to list.")] = 5,
    attention: Attention = None,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: AsJson = False,
) -> None:
    """Measure the model that words the agent's turns: BLEU, slot errors, and an audit."""
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import check_source
    from nlu_nlg.generation.parts import held_out_rows

    if corpus:
        check_source(corpus)
    terminal, model = Terminal(), _load(nlg)

    from dialogue.corpus.assessment import Assessment
    from dialogue.corpus.building import UNSEEN, simulate_all
    from nlu_nlg.generation.slotted import SlotWriter

    if corpus:
        rows = held_out_rows(corpus, split)
        with terminal.busy("Measuring"):
            result = Assessment.on_rows(model, rows, seed, worst)
    elif isinstance(model, SlotWriter):
        raise InputError(f"{nlg} reads a slot[value] MRL: measure it on a --corpus of that kind.")
    else:
        simulated = simulate_all(range(UNSEEN, UNSEEN + dialogues), seed, jobs)
        with terminal.busy("Measuring"):
            result = Assessment.on_dialogues(model, simulated, split.value, seed, worst)
    if as_json:
        print(json.dumps({"model": "nlg", "nlg": nlg, **result.as_dict()}))
    else:
        for table in result.tables():
            terminal.show(table)
    if attention:
        result.plot(attention)


def build_corpus(
    out: Annotated[Path, typer.Option(callback=folder_to_write, help="The folder to write it in.")],
    dialogues: Annotated[
        int, typer.Option(min=60, max=MOST_DIALOGUES, help="How many to simulate.")
    ] = 1200,
    seed: Seed = 0,
    jobs: Jobs = 1,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the corpus that is there.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Simulate dialogues and put them into English, split by phrasing into train, dev and test."""
    from dialogue.corpus.building import rows_of, simulate_all, write_corpus
    from dialogue.terminal import Terminal
    from nlu_nlg.generation.phrasebook import SPLITS

    for path in (out / f"{split}.jsonl" for split in SPLITS):
        if path.exists() and not force:
            raise InputError(f"{path} exists. Choose another folder, or add --force.")
    out.mkdir(parents=True, exist_ok=True)
    simulated = simulate_all(range(dialogues), seed, jobs)
    counts = write_corpus((row for one in simulated for row in rows_of(one, seed)), out)
    if as_json:
        print(json.dumps({"out": str(out), "dialogues": dialogues, "rows": counts}))
    else:
        sizes = ", ".join(f"{count:,} for {split}" for split, count in counts.items())
        Terminal().say(f"Wrote the rows of {dialogues:,} dialogues in {out}: {sizes}.")
