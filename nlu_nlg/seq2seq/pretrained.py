"""The recurrent encoder, fed by a pretrained `transformers` encoder with a LoRA adapter."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from nlu_nlg.seq2seq.batches import padded
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.dropout import SequenceDropout
from nlu_nlg.seq2seq.encoders import RecurrentEncoder
from nlu_nlg.seq2seq.hub import base_folder
from nlu_nlg.seq2seq.source import WORD, Source, WordReader

# The lowest layers get no adapter, so that training need not run backwards through them.
_FROZEN_SHARE = 0.42
# Spelling is quick to learn by heart. Without it now and then, the pretrained layers learn too.
_SPELLING_DROPOUT = 0.35


class SubwordReader:
    """Reads words as `WordReader` does, and ties each to the last of its subwords."""

    def __init__(self, folder: Path, buckets: int, longest: int | None) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if longest:
            # Words past the cut are still read, by their spelling.
            self._tokenizer.enable_truncation(longest)
        self._words = WordReader(buckets)

    def __call__(self, text: str, context: str = "") -> Source:
        source, encoded = self._words(text, context), self._tokenizer.encode(context, text)
        parts, offsets = encoded.sequence_ids, encoded.offsets
        places: list[int] = []
        for part, words in enumerate((context, text)):
            own = [place for place, owner in enumerate(parts) if owner == part] or [0]
            ends = [offsets[place][1] for place in own]
            lasts = (bisect_left(ends, word.end()) for word in WORD.finditer(words))
            # The marker after each part takes the subword after it.
            places += [own[min(last, len(own) - 1)] for last in lasts]
            places.append(min(own[-1] + 1, len(parts) - 1))
        source.ids[:, 0] = places
        return replace(source, subwords=encoded.ids, segments=encoded.type_ids)

    def knows(self, word: str) -> bool:
        return len(self._tokenizer.encode(f" {word}", add_special_tokens=False)) == 1


def _narrow_positions(attention: Any, inputs: Any, options: dict[str, Any]) -> Any:
    """Give DeBERTa only the relative positions that fit in this input.

    It would project all 512 for every sentence. The result is the same, three times as fast.
    """
    middle = len(options["rel_embeddings"]) // 2
    attention.pos_ebd_size = reach = min(inputs[0].size(1), middle)
    options["rel_embeddings"] = options["rel_embeddings"][middle - reach : middle + reach]
    return inputs, options


def _load_quietly(folder: Path) -> Any:
    """The bare encoder, without the report that its task's head was left behind."""
    from transformers import AutoModel, logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return AutoModel.from_pretrained(folder, use_safetensors=True, dtype="float32")
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


class PretrainedEncoder(RecurrentEncoder):
    """Adds to each word's spelling what a middle layer and the top layer make of it.

    The top of an entailment model knows whether a reply agrees, but has lost much of the wording,
    which the middle still has. The pretrained weights are never changed or saved: only the
    adapter is (LoRA, Hu et al., 2021, arXiv:2106.09685).
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        folder = base_folder(str(architecture.pretrained))
        import peft

        base = _load_quietly(folder)
        for module in base.modules():
            if hasattr(module, "pos_ebd_size"):
                module.register_forward_pre_hook(_narrow_positions, with_kwargs=True)
        depth, wide, rank = (
            base.config.num_hidden_layers,
            base.config.hidden_size,
            architecture.rank,
        )
        self._middle = int(_FROZEN_SHARE * depth)
        upper = tuple(f".{layer}." for layer in range(self._middle, depth))
        adapted = [
            name
            for name, module in base.named_modules()
            if isinstance(module, nn.Linear) and any(layer in name for layer in upper)
        ]
        adapter = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=adapted)
        self.adapted = peft.LoraModel(base, adapter, "default")
        # Only relative positions have no end. RoBERTa keeps two of its own for padding.
        absolute = getattr(base.config, "position_biased_input", True)
        longest = base.config.max_position_embeddings - 2 if absolute else None
        self.reader = SubwordReader(folder, architecture.buckets, longest)
        self._segmented = architecture.segmented
        self.spelling_dropout = SequenceDropout(_SPELLING_DROPOUT, whole=True)
        self.from_words = nn.Linear(2 * wide, self.width)
        self.from_sentence = nn.Linear(wide, self.width)
        for layer in (self.from_words, self.from_sentence):
            # Small, so as not to upset recurrent layers that are already trained.
            nn.init.normal_(layer.weight, std=0.01)

    def train(self, mode: bool = True) -> "PretrainedEncoder":
        super().train(mode)
        # Its dropout is slow on a CPU, and a small adapter does not need it.
        self.adapted.eval()
        return self

    def merge(self) -> None:
        """Fold the adapter into the weights: faster to run, but no longer fit to train or save."""
        self.adapted = self.adapted.merge_and_unload()

    def forward(self, sources: Sequence[Source], ids: Tensor, keep: Tensor) -> Tensor:
        length = max(source.cost for source in sources)
        subwords = padded([source.subwords for source in sources], length, ids.device)
        real = padded([[1] * source.cost for source in sources], length, ids.device)
        inputs = {"input_ids": subwords, "attention_mask": real}
        if self._segmented:
            inputs["token_type_ids"] = padded([s.segments for s in sources], length, ids.device)
        layers = self.adapted(**inputs, output_hidden_states=True).hidden_states
        middle, top = (
            nn.functional.layer_norm(layer, layer.shape[-1:])
            for layer in (layers[self._middle], layers[-1])
        )
        words = self.from_words(torch.cat([middle, top], dim=-1))
        words = words.gather(1, ids[..., :1].expand(-1, -1, self.width))
        states = self.recur(words + self.spelling_dropout(self.embedding(ids)), keep)
        sentence: Tensor = self.from_sentence(top[:, :1])
        return states + sentence
