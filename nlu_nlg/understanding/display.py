"""Shows an evaluation: as tables, and attention as a picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from games.errors import InputError
from nlu_nlg.corpus import Row
from nlu_nlg.understanding.evaluation import Report
from nlu_nlg.understanding.interpreter import Interpreter
from nlu_nlg.understanding.training import hear


def _plain(text: str) -> Text:
    """A corpus's text as it stands, without markup or control characters."""
    return Text("".join(character if character.isprintable() else " " for character in text))


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    table = Table(*header, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_plain, row))
    return table


def tables(report: Report) -> Iterator[RenderableType]:
    measures = [
        (m.name, f"{m.value:.1%}", "" if m.baseline is None else f"{m.baseline:.1%}", f"{m.rows:,}")
        for m in report.measures
    ]
    yield _table("Measures", ("", "Model", "TF-IDF", "Rows"), measures)
    yield Text(
        f"Slot error rate {report.slot_error_rate:.1%}. It asks below a confidence of "
        f"{report.ask_below:.2f}. A reply takes {report.milliseconds['median']:.0f} ms, and "
        f"{report.milliseconds['p95']:.0f} ms at the 95th percentile.\n"
    )
    confusion = [
        (
            act,
            str(read.get(act, 0)),
            ", ".join(f"{o} {n}" for o, n in sorted(read.items()) if o != act),
        )
        for act, read in report.confusion.items()
    ]
    yield _table("Confusion", ("Act", "Right", "Read as"), confusion)
    bands = [
        (
            f"{b['from']:g} to {b['to']:g}",
            f"{b['rows']:,}",
            f"{b['confidence']:.1%}",
            f"{b['accuracy']:.1%}",
        )
        for b in report.calibration
    ]
    title = f"Calibration (error {report.calibration_error:.1%})"
    yield _table(title, ("Confidence", "Rows", "Mean", "Right"), bands)
    worst = [(c["question"], c["say"], c["mrl"], c["read"]) for c in report.worst]
    if worst:
        yield _table("Worst cases", ("Question", "Reply", "Label", "Read as"), worst)


@torch.inference_mode()
def plot_attention(interpreter: Interpreter, rows: Sequence[Row], path: Path) -> None:
    """Draw where the decoder's upper layer looks as it writes its reading of each row."""
    from matplotlib.figure import Figure

    replies = [hear(row) for row in rows]
    guesses = interpreter.guess(replies)
    examples = [interpreter.example(h, g[0].mrl) for h, g in zip(replies, guesses, strict=True)]
    attention = interpreter.model(examples)[0].attention
    heights = [1.5 + 0.22 * len(example.target) for example in examples]
    width = 3 + 0.2 * max(len(example.source) for example in examples)
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    panels = figure.subplots(len(examples), squeeze=False, height_ratios=heights)[:, 0]
    for panel, example, weights in zip(panels, examples, attention, strict=True):
        written = [interpreter.model.vocabulary.tokens[token] for token in example.target]
        read = example.source.tokens
        panel.imshow(
            weights[: len(written), : len(read)].numpy(), cmap="Blues", vmin=0, aspect="auto"
        )
        panel.set_xticks(range(len(read)), read, rotation=90, parse_math=False)
        panel.set_yticks(range(len(written)), written, parse_math=False)
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {path}: {error}.") from None
