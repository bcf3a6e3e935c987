"""Tables and attention plots for the evaluations."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.table import Table
from rich.text import Text

from games.errors import InputError

if TYPE_CHECKING:
    from nlu_nlg.seq2seq.batches import Example
    from nlu_nlg.seq2seq.model import Seq2Seq


def _plain(text: str) -> Text:
    """A corpus's text as it stands, without markup or control characters."""
    return Text("".join(character if character.isprintable() else " " for character in text))


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    drawn = Table(*header, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        drawn.add_row(*map(_plain, row))
    return drawn


def draw_attention(model: "Seq2Seq", examples: Sequence["Example"], path: Path) -> None:
    """Draw where the decoder's upper layer looks as it writes each example's target."""
    from matplotlib.figure import Figure

    attention = model(examples)[0].attention.detach().numpy()
    heights = [1.5 + 0.22 * len(example.target) for example in examples]
    width = 3 + 0.2 * max(len(example.source) for example in examples)
    figure = Figure(figsize=(width, sum(heights)), layout="constrained")
    panels = figure.subplots(len(examples), squeeze=False, height_ratios=heights)[:, 0]
    for panel, example, weights in zip(panels, examples, attention, strict=True):
        written = [model.vocabulary.tokens[token] for token in example.target]
        read = [token.lstrip("▁Ġ") for token in example.source.tokens]
        panel.imshow(weights[: len(written), : len(read)], cmap="Blues", vmin=0, aspect="auto")
        panel.set_xticks(range(len(read)), read, rotation=90, parse_math=False)
        panel.set_yticks(range(len(written)), written, parse_math=False)
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {path}: {error}.") from None
