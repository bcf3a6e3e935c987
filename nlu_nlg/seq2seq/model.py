"""The encoder and the decoder together."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from nlu_nlg.seq2seq.batches import Example, padded
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.decoder import Decoder, Memory, Step
from nlu_nlg.seq2seq.encoders import RecurrentEncoder
from nlu_nlg.seq2seq.source import Reader, Source
from nlu_nlg.seq2seq.vocabulary import PAD, START, UNKNOWN, Vocabulary


def _encoder(architecture: Architecture) -> RecurrentEncoder:
    if architecture.pretrained is None:
        return RecurrentEncoder(architecture)
    from nlu_nlg.seq2seq.pretrained import PretrainedEncoder

    return PretrainedEncoder(architecture)


class Seq2Seq(nn.Module):
    """The model of Zare et al. (section 9). `read` turns text into its `Source`."""

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary, seed: int = 0) -> None:
        super().__init__()
        self.architecture = architecture
        self.vocabulary = vocabulary
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.encoder = _encoder(architecture)
            self.decoder = Decoder(architecture, self.encoder.width, len(vocabulary))
            self.hint = None
            if architecture.hints:
                self.hint = nn.Linear(architecture.hidden, len(vocabulary))
                nn.init.constant_(self.hint.bias, -6.0)
        self.read: Reader = self.encoder.reader

    @property
    def device(self) -> torch.device:
        return self.decoder.output.weight.device

    def weights(self) -> dict[str, nn.Parameter]:
        """What is trained and saved: everything but a pretrained encoder's own weights."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    @torch.no_grad()
    def adopt(self, weights: Mapping[str, Tensor]) -> None:
        """Take over `weights`. Tokens and layers that were added since keep their own."""
        own = self.weights()
        for name, weight in weights.items():
            own[name][: len(weight)] = weight

    def encode(self, sources: Sequence[Source]) -> Memory:
        lengths = torch.tensor([len(source) for source in sources], device=self.device)
        ids = padded([source.ids for source in sources], int(lengths.max()), self.device)
        keep = torch.arange(ids.size(1), device=self.device) < lengths[:, None]
        return self.decoder.remember(self.encoder(sources, ids, keep), keep)

    def forward(self, examples: Sequence[Example]) -> tuple[Step, Tensor, Memory]:
        """Decode with the true previous tokens. Also gives the (batch, target) padded targets."""
        memory = self.encode([example.source for example in examples])
        length = max(len(example.target) for example in examples)
        targets = padded([example.target for example in examples], length, self.device)
        focus = padded([example.focus for example in examples], length, self.device)
        previous = functional.pad(targets[:, :-1], (1, 0), value=START)
        return self.decoder(previous, focus, memory.start, memory), targets, memory

    def loss(self, examples: Sequence[Example], label_smoothing: float = 0.0) -> Tensor:
        """The cross-entropy summed over target tokens, plus the hints' loss in training."""
        step, targets, memory = self(examples)
        loss = functional.cross_entropy(
            step.logits.float().flatten(0, 1),
            targets.flatten(),
            ignore_index=PAD,
            reduction="sum",
            label_smoothing=label_smoothing,
        )
        if self.hint is None or not self.training:
            return loss
        votes = self.hint(memory.states).float().masked_fill(~memory.keep[..., None], -1e4)
        pooled = votes.logsumexp(dim=1)
        present = torch.zeros_like(pooled).scatter_(1, targets, 1.0)
        hints = functional.binary_cross_entropy_with_logits(
            pooled[:, UNKNOWN:], present[:, UNKNOWN:], reduction="sum"
        )
        return loss + self.architecture.hints * hints
