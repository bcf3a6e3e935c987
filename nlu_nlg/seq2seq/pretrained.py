"""A frozen `transformers` encoder with a LoRA adapter (Hu et al., 2021, arXiv:2106.09685)."""

from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer
from torch import Tensor, nn

from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.encoders import SpellingEmbedding
from nlu_nlg.seq2seq.hub import base_folder
from nlu_nlg.seq2seq.source import WORD, Source, spelling

_SPELLING_SCALE = 0.05


class SubwordReader:
    """Reads a pair of texts as the encoder's subwords, each with the spelling of its word."""

    def __init__(self, folder: Path, buckets: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._buckets = buckets

    def __call__(self, text: str, context: str = "") -> Source:
        encoded = self._tokenizer.encode(context, text)
        words = [
            {end + 1: word[0] for word in WORD.finditer(part) for end in range(*word.span())}
            for part in (context, text)
        ]
        places = list(zip(encoded.sequence_ids, encoded.offsets, strict=True))
        ids = np.stack(
            [
                spelling(words[part or 0].get(end, ""), part == 1, self._buckets)
                for part, (_, end) in places
            ]
        )
        ids[:, 0] = encoded.ids
        return Source(encoded.tokens, ids, [end if part == 1 else 0 for part, (_, end) in places])


def _narrow_positions(attention: Any, inputs: Any, options: dict[str, Any]) -> Any:
    """Give DeBERTa only the relative positions that fit in this input.

    It would project all 512 for every sentence. The result is the same, three times as fast.
    """
    middle = len(options["rel_embeddings"]) // 2
    attention.pos_ebd_size = reach = min(inputs[0].size(1), middle)
    options["rel_embeddings"] = options["rel_embeddings"][middle - reach : middle + reach]
    return inputs, options


class PretrainedEncoder(nn.Module):
    """Only the adapter and the spelling embedding are trained and saved."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        folder = base_folder(str(architecture.pretrained))
        import peft
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        base = transformers.AutoModel.from_pretrained(folder, use_safetensors=True, dtype="float32")
        for module in base.modules():
            if hasattr(module, "pos_ebd_size"):
                module.register_forward_pre_hook(_narrow_positions, with_kwargs=True)
        rank = architecture.rank
        adapter = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear")
        self.adapted = peft.LoraModel(base, adapter, "default")
        self.width: int = base.config.hidden_size
        self.reader = SubwordReader(folder, architecture.buckets)
        self.embedding = SpellingEmbedding(architecture, base.get_input_embeddings().embedding_dim)
        nn.init.zeros_(self.embedding.project.weight)

    def train(self, mode: bool = True) -> "PretrainedEncoder":
        # Its dropout is slow on a CPU, and a small adapter does not need it.
        return super().train(False)

    def merge(self) -> None:
        """Fold the adapter into the weights: faster to run, but no longer fit to train or save."""
        self.adapted = self.adapted.merge_and_unload()

    def forward(self, ids: Tensor, keep: Tensor) -> Tensor:
        """As `RecurrentEncoder.forward`."""
        words = self.adapted.get_input_embeddings()(ids[..., 0])
        inputs = words + _SPELLING_SCALE * self.embedding(ids)
        states: Tensor = self.adapted(inputs_embeds=inputs, attention_mask=keep.long())[0]
        return states
