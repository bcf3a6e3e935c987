"""Shows an evaluation: as tables, and attention as a picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from rich.console import RenderableType
from rich.text import Text

from nlu_nlg.corpus import Row
from nlu_nlg.display import draw_attention, table
from nlu_nlg.understanding.evaluation import Report
from nlu_nlg.understanding.interpreter import Interpreter
from nlu_nlg.understanding.training import hear


def tables(report: Report) -> Iterator[RenderableType]:
    measures = [
        (m.name, f"{m.value:.1%}", "" if m.baseline is None else f"{m.baseline:.1%}", f"{m.rows:,}")
        for m in report.measures
    ]
    yield table("Measures", ("", "Model", "TF-IDF", "Rows"), measures)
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
    yield table("Confusion", ("Act", "Right", "Read as"), confusion)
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
    yield table(title, ("Confidence", "Rows", "Mean", "Right"), bands)
    worst = [(c["question"], c["say"], c["mrl"], c["read"]) for c in report.worst]
    if worst:
        yield table("Worst cases", ("Question", "Reply", "Label", "Read as"), worst)


@torch.inference_mode()
def plot_attention(interpreter: Interpreter, rows: Sequence[Row], path: Path) -> None:
    """Draw where the decoder's upper layer looks as it writes its reading of each row."""
    replies = [hear(row) for row in rows]
    guesses = interpreter.guess(replies)
    examples = [interpreter.example(h, g[0].mrl) for h, g in zip(replies, guesses, strict=True)]
    draw_attention(interpreter.model, examples, path)
