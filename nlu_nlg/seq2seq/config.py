"""The shape of a seq2seq, and how it is trained. Reading these does not import torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """What a model is built from.

    Attributes:
        pretrained: A `transformers` encoder's hub name or folder; None for the two-layer LSTM.
        hidden: The width of the LSTMs.
        embedding: The width of the spelling and target embeddings.
        buckets: How many hashed spelling features there are.
        heads: How many ways each attention layer looks at the source.
        rank: The rank of a pretrained encoder's LoRA adapter.
        focused: Whether the decoder also reads one source position at each step.
        hints: The weight of a second loss, which asks the encoder alone which tokens the target
            holds. It makes attention form sooner when the target vocabulary is small.
        segmented: Whether the pretrained encoder is told which tokens are the context.
    """

    pretrained: str | None = None
    hidden: int = 256
    embedding: int = 96
    buckets: int = 8192
    heads: int = 4
    dropout: float = 0.1
    rank: int = 32
    focused: bool = False
    hints: float = 0.0
    segmented: bool = False


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train.

    Attributes:
        batch_tokens: Source tokens in one step, padding included.
        learning_rate: Adam's peak rate. It warms up, holds, and falls over the last 40%.
        adapter_rate: The peak rate for a pretrained encoder's adapter.
        patience: Stop after this many epochs without a better dev score.
        average: The decay of the running average of weights that is scored and kept.
    """

    epochs: int = 15
    batch_tokens: int = 1200
    learning_rate: float = 2e-3
    adapter_rate: float = 6e-4
    label_smoothing: float = 0.0
    patience: int = 4
    average: float = 0.99
    seed: int = 0
