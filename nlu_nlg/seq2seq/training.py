"""The one trainer: Adam, early stopping on a dev score, and checkpoints that survive a kill."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress as ProgressBar
from torch import Tensor

from games.errors import InputError
from nlu_nlg.seq2seq.batches import Example, by_length, shuffled_batches
from nlu_nlg.seq2seq.config import Architecture, Schedule
from nlu_nlg.seq2seq.gradients import BATCHES_PER_STEP, Gradients, gradients_of
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.storage import CHECKPOINT_FILE, read_tensors, write_tensors

CHECKPOINT_SECONDS = 60
_WARM_UP_STEPS = 60
_DECAY_SHARE = 0.4


@dataclass
class Progress:
    """How far a run has come: whole epochs, batches of the next one, and each epoch's dev score."""

    epoch: int = 0
    batch: int = 0
    steps: int = 0
    examples: int = 0
    seconds: float = 0.0
    scores: list[float] = field(default_factory=list)
    finished: bool = False


@torch.inference_mode()
def likelihood(model: Seq2Seq, examples: Sequence[Example]) -> float:
    """The mean log probability of a target token: the usual dev score."""
    batches = by_length([example.source.cost for example in examples], 2000)
    loss = sum(float(model.loss([examples[i] for i in batch])) for batch in batches)
    return -loss / sum(len(example.target) for example in examples)


class Trainer:
    """Trains `model`, going on from the checkpoint in `folder` if there is one.

    Args:
        identity: Names the data. A checkpoint of other data or other settings is refused.
    """

    def __init__(self, model: Seq2Seq, schedule: Schedule, folder: Path, identity: str) -> None:
        self.model = model.to("cuda" if torch.cuda.is_available() else "cpu")
        self.schedule = schedule
        self.checkpoint = folder / CHECKPOINT_FILE
        self.progress = Progress()
        self._settings = {"data": identity, **asdict(model.architecture), **asdict(schedule)}
        self._weights = model.weights()
        self._average = self._copy()
        self._best = self._copy()
        groups = [
            {"params": [w for name, w in self._weights.items() if ("lora_" in name) == adapter]}
            | {"peak": schedule.adapter_rate if adapter else schedule.learning_rate}
            for adapter in (False, True)
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        if self.checkpoint.exists():
            self._resume()

    def run(
        self,
        examples: Callable[[int], Sequence[Example]],
        score: Callable[[Seq2Seq], float],
        minutes: float | None = None,
    ) -> Progress:
        """Train, and leave the model on the CPU with its best weights so far.

        Ctrl-C saves a checkpoint, says where, and is raised again.

        Args:
            examples: The examples of an epoch, from its number; the same ones when asked again.
            score: The dev score of a model, the higher the better.
            minutes: Pause after this long. `Progress.finished` is then False.
        """
        deadline = time.monotonic() + 60 * (minutes or math.inf)
        progress = self.progress
        try:
            with gradients_of(self.model) as gradients:
                while not progress.finished and time.monotonic() < deadline:
                    if self._train_epoch(gradients, examples(progress.epoch), deadline):
                        self._end_epoch(score)
                        self._save()
        except KeyboardInterrupt:
            self._pause()
            raise
        if not progress.finished:
            self._pause()
        improving = not progress.scores or progress.scores[-1] == max(progress.scores)
        self.model.adopt(self._average if improving else self._best)
        self.model.cpu().eval()
        return progress

    def _train_epoch(
        self, gradients: Gradients, examples: Sequence[Example], deadline: float
    ) -> bool:
        """Whether the epoch ended before the deadline."""
        progress, schedule = self.progress, self.schedule
        rng = np.random.default_rng([schedule.seed, progress.epoch])
        batches = shuffled_batches(examples, schedule.batch_tokens // BATCHES_PER_STEP, rng)
        seeds = rng.integers(2**31, size=len(batches)).tolist()
        # One divisor for all batches, so that a token weighs the same in any of them.
        tokens = sum(len(example.target) for example in examples) / len(batches) * BATCHES_PER_STEP
        title = f"Epoch {progress.epoch + 1}/{schedule.epochs}"
        saved = time.monotonic()
        hidden = not self._console.is_terminal
        with ProgressBar(console=self._console, transient=True, disable=hidden) as bar:
            task = bar.add_task(title, total=len(batches), completed=progress.batch)
            while progress.batch < len(batches):
                if (now := time.monotonic()) > deadline:
                    return False
                if now > saved + CHECKPOINT_SECONDS:
                    self._save()
                    saved = now
                step = batches[progress.batch : progress.batch + BATCHES_PER_STEP]
                gradients.fill(step, seeds[progress.batch], schedule.label_smoothing, tokens)
                done = (progress.epoch + progress.batch / len(batches)) / schedule.epochs
                self._update(done)
                progress.batch += len(step)
                progress.examples += sum(map(len, step))
                progress.seconds += time.monotonic() - now
                bar.advance(task, len(step))
        return True

    def _update(self, done: float) -> None:
        progress = self.progress
        rate = min((progress.steps + 1) / _WARM_UP_STEPS, 1, (1 - done) / _DECAY_SHARE)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0, foreach=True)
        self._optimizer.step()
        share = max(1 - self.schedule.average, 9 / (progress.steps + 10))
        with torch.no_grad():
            for name, weight in self._weights.items():
                self._average[name].lerp_(weight, share)
        progress.steps += 1

    def _end_epoch(self, score: Callable[[Seq2Seq], float]) -> None:
        progress, schedule = self.progress, self.schedule
        with self._averaged():
            progress.scores.append(score(self.model.eval()))
            since_best = progress.scores[::-1].index(max(progress.scores))
            if since_best == 0:
                self._best = self._copy()
        progress.epoch, progress.batch = progress.epoch + 1, 0
        progress.finished = progress.epoch >= schedule.epochs or since_best >= schedule.patience
        note = ", the best so far" if since_best == 0 else ""
        self._console.print(
            f"Epoch {progress.epoch}/{schedule.epochs}: dev score {progress.scores[-1]:.4f}{note} "
            f"({progress.examples:,} examples, {progress.seconds:.0f} s)"
        )

    def _copy(self) -> dict[str, Tensor]:
        return {name: weight.detach().clone() for name, weight in self._weights.items()}

    @contextmanager
    def _averaged(self) -> Iterator[None]:
        current = self._copy()
        try:
            self.model.adopt(self._average)
            yield
        finally:
            self.model.adopt(current)

    def _pause(self) -> None:
        self._save()
        self._console.print(f"Paused, and saved {self.checkpoint}. The same command goes on.")

    def _save(self) -> None:
        tensors: dict[str, Tensor] = {}
        for name, weight in self._weights.items():
            kinds = {"weight": weight, "average": self._average[name], "best": self._best[name]}
            kinds |= self._optimizer.state.get(weight, {})
            tensors |= {f"{name}/{kind}": tensor for kind, tensor in kinds.items()}
        header = {"settings": self._settings, "progress": asdict(self.progress)}
        write_tensors(self.checkpoint, tensors, header)

    def _resume(self) -> None:
        tensors, header = read_tensors(self.checkpoint)
        stored = asdict(Architecture()) | header["settings"]
        changed = [k for k, value in self._settings.items() if stored[k] != value]
        if not changed and any(
            tensors[f"{n}/weight"].shape != w.shape for n, w in self._weights.items()
        ):
            changed = ["tokens"]
        if changed:
            raise InputError(
                f"{self.checkpoint} is from a run with other {', '.join(changed)}. "
                "Choose another folder, or delete that file to start again."
            )
        self.progress = Progress(**header["progress"])
        copies: dict[str, Mapping[str, Tensor]] = {
            "weight": self._weights,
            "average": self._average,
            "best": self._best,
        }
        for key, tensor in tensors.items():
            name, kind = key.split("/")
            weight = self._weights[name]
            if kind in copies:
                copies[kind][name].data.copy_(tensor)
            else:
                self._optimizer.state[weight][kind] = tensor.to(weight.device, copy=True)
        self._console.print(f"Going on from {self.checkpoint}, after {self.progress.epoch} epochs.")
