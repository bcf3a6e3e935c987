"""The two-layer LSTM decoder, with attention after each layer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nlu_nlg.seq2seq.attention import BahdanauAttention
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.dropout import SequenceDropout

LAYERS = 2


class Memory(NamedTuple):
    """Encoded sources.

    Attributes:
        states: (batch, source, hidden).
        keys: (batch, layers, source, hidden / 2).
        keep: (batch, source), True at real tokens.
        start: (batch, layers, 2, hidden), each layer's first output and cell state.
    """

    states: Tensor
    keys: Tensor
    keep: Tensor
    start: Tensor

    def rows(self, index: Tensor) -> "Memory":
        return Memory(*(part[index] for part in self))


class Step(NamedTuple):
    """Logits (batch, target, vocabulary), the next state, and attention (batch, target, source)."""

    logits: Tensor
    state: Tensor
    attention: Tensor


class Decoder(nn.Module):
    """A layer's context feeds the layer above, as in Wu et al. (2016), arXiv:1609.08144.

    Feeding it to the next step instead, as Bahdanau et al. do, would stop training from running
    all the steps of a layer in one call.
    """

    def __init__(self, architecture: Architecture, source_width: int, vocabulary: int) -> None:
        super().__init__()
        hidden = architecture.hidden
        self.bridge = nn.Sequential(nn.Linear(source_width, hidden), nn.LayerNorm(hidden))
        self.start = nn.Linear(2 * hidden, LAYERS * 2 * hidden)
        self.embedding = nn.Embedding(vocabulary, architecture.embedding)
        self.widen = nn.Linear(architecture.embedding, hidden)
        self.focus = nn.Linear(hidden, hidden, bias=False) if architecture.focused else None
        self.layers = nn.ModuleList(
            nn.LSTM(hidden, hidden, batch_first=True) for _ in range(LAYERS)
        )
        self.attentions = nn.ModuleList(
            BahdanauAttention(hidden, architecture.heads) for _ in range(LAYERS)
        )
        self.blends = nn.ModuleList(nn.Linear(2 * hidden, hidden) for _ in range(LAYERS))
        self.norms = nn.ModuleList(nn.LayerNorm(hidden) for _ in range(LAYERS))
        self.dropout = SequenceDropout(architecture.dropout)
        self.output = nn.Linear(hidden, vocabulary)

    def remember(self, encoded: Tensor, keep: Tensor) -> Memory:
        """Prepare an encoder's (batch, source, width) output for decoding."""
        states = self.bridge(encoded)
        mean = (states * keep[..., None]).sum(1) / keep.sum(1, keepdim=True)
        start = self.start(torch.cat([states[:, 0], mean], dim=-1)).tanh()
        keys = [attention.get_submodule("key")(states) for attention in self.attentions]
        return Memory(states, torch.stack(keys, 1), keep, start.unflatten(-1, (LAYERS, 2, -1)))

    def forward(self, previous: Tensor, focus: Tensor, state: Tensor, memory: Memory) -> Step:
        """Run one step or many.

        Args:
            previous: (batch, target), the token before each one to predict.
            focus: (batch, target), the source position to read at each step, if focused.
            state: (batch, layers, 2, hidden), `memory.start` or the last `Step.state`.
        """
        flow = self.widen(self.embedding(previous))
        if self.focus is not None:
            flow = flow + self.focus(memory.states.gather(1, focus[..., None].expand_as(flow)))
        states = []
        for depth, layer in enumerate(self.layers):
            first = tuple(state[None, :, depth, part].contiguous() for part in range(2))
            outputs, last = layer(self.dropout(flow), first)
            states.append(torch.stack([part[0] for part in last], 1))
            context, weights = self.attentions[depth](
                flow + outputs, memory.keys[:, depth], memory.states, memory.keep
            )
            blend = self.blends[depth](torch.cat([outputs, context], dim=-1))
            flow = self.norms[depth](flow + outputs + nn.functional.gelu(blend) + context)
        return Step(self.output(self.dropout(flow)), torch.stack(states, 1), weights.mean(1))
