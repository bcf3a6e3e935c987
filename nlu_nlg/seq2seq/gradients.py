"""Computes one step's gradient from two batches at once.

These models' operations are small. Sharing each one among the cores gains little, and stalls
whenever another program wants a core. Giving each batch a thread of its own does neither.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from itertools import repeat
from typing import Any

import torch
from torch import Tensor, nn

from nlu_nlg.seq2seq.batches import Example
from nlu_nlg.seq2seq.dropout import SequenceDropout
from nlu_nlg.seq2seq.model import Seq2Seq

BATCHES_PER_STEP = 2


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


class _Replica:
    """A copy of the model's modules that shares its weights, and has its own dropout."""

    def __init__(self, model: Seq2Seq, shared: dict[int, Any]) -> None:
        self.model = deepcopy(model, dict(shared)).train()
        self.generator = torch.Generator()
        for module in self.model.modules():
            if isinstance(module, SequenceDropout):
                module.generator = self.generator
            if hasattr(module, "cast_input_dtype_enabled"):
                # PEFT would widen each input, only for autocast to narrow it again.
                module.__dict__["cast_input_dtype_enabled"] = False

    def gradients(self, batch: Sequence[Example], seed: int, smoothing: float) -> Sequence[Tensor]:
        self.generator.manual_seed(seed)
        device = self.model.device
        with torch.autocast(device.type, torch.bfloat16, _has_bfloat16(device)):
            loss = self.model.loss(batch, smoothing)
        return torch.autograd.grad(loss, [*self.model.weights().values()], materialize_grads=True)


class Gradients:
    """Fills the `grad` of a model's weights, in bfloat16 arithmetic where the hardware has it."""

    def __init__(self, model: Seq2Seq, pool: ThreadPoolExecutor) -> None:
        self._weights = list(model.weights().values())
        self._pool = pool
        shared: dict[int, Any] = {id(part): part for part in (*model.parameters(), model.read)}
        for module in model.modules() if _has_bfloat16(model.device) else ():
            if isinstance(module, nn.Linear | nn.Embedding) and not module.weight.requires_grad:
                shared[id(module.weight)] = nn.Parameter(module.weight.bfloat16(), False)
        self._replicas = [_Replica(model, shared) for _ in range(BATCHES_PER_STEP)]

    def fill(
        self, batches: Sequence[Sequence[Example]], seed: int, smoothing: float, divisor: float
    ) -> None:
        seeds = range(seed, seed + BATCHES_PER_STEP)
        parts = self._pool.map(
            _Replica.gradients, self._replicas, batches, seeds, repeat(smoothing)
        )
        for weight, first, *others in zip(self._weights, *parts, strict=True):
            weight.grad = sum(others, first).div(divisor).contiguous()


@contextmanager
def gradients_of(model: Seq2Seq) -> Iterator[Gradients]:
    """Divides torch's threads between the batches while it is open."""
    threads = torch.get_num_threads()
    workers = min(threads, BATCHES_PER_STEP) if model.device.type == "cpu" else 1
    torch.set_num_threads(threads // workers)
    try:
        with ThreadPoolExecutor(workers) as pool:
            yield Gradients(model, pool)
    finally:
        torch.set_num_threads(threads)
