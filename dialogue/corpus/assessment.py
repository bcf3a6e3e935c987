"""All that `tutee evaluate nlg` measures, and how it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rich.table import Table

from dialogue.corpus.audit import Audit, audit
from dialogue.corpus.building import reference_rows
from dialogue.corpus.simulation import Dialogue
from games.errors import InputError
from nlu_nlg.corpus import Row
from nlu_nlg.display import draw_attention, table
from nlu_nlg.generation.evaluation import Case, Report, bleu, cases, report
from nlu_nlg.generation.phrasebook import Split
from nlu_nlg.generation.plain import PlainNLG
from nlu_nlg.generation.slotted import SlotWriter
from nlu_nlg.generation.speaker import Speaker
from nlu_nlg.generation.training import examples_of
from nlu_nlg.protocols import NLG

_SCORED_DIALOGUES = 120
_PLOTTED = 4


@dataclass
class Assessment:
    """An NLG against some references, beside the fixed sentences if it reads Tutee's MRL."""

    nlg: NLG | SlotWriter
    said: list[Case]
    report: Report
    plain_bleu: float | None
    audit: Audit | None = None

    @classmethod
    def on_rows(
        cls, nlg: NLG | SlotWriter, rows: Sequence[Row], seed: int, worst: int
    ) -> "Assessment":
        said = cases(nlg, rows, seed)
        plain = None if isinstance(nlg, SlotWriter) else round(bleu(cases(PlainNLG(), rows)), 2)
        return cls(nlg, said, report(said, worst), plain)

    @classmethod
    def on_dialogues(
        cls, nlg: NLG, dialogues: Sequence[Dialogue], split: Split, seed: int, worst: int
    ) -> "Assessment":
        # The audit goes first, since it times a model that has said nothing yet.
        audited = audit(nlg, dialogues, seed, worst)
        exchanges = (
            one for dialogue in dialogues[:_SCORED_DIALOGUES] for one in dialogue.exchanges
        )
        assessment = cls.on_rows(nlg, reference_rows(exchanges, split), seed, worst)
        assessment.audit = audited
        return assessment

    def as_dict(self) -> dict[str, Any]:
        audited = self.audit and asdict(self.audit)
        return {**asdict(self.report), "plain_bleu": self.plain_bleu, "audit": audited}

    def tables(self) -> Iterator[Table]:
        scores = self.report
        measures = [("BLEU", f"{scores.bleu:.2f}")]
        if self.plain_bleu is not None:
            measures.append(("BLEU of the fixed sentences", f"{self.plain_bleu:.2f}"))
        measures += [
            ("Exact match", f"{scores.exact_match:.1%}"),
            ("Slot error rate", f"{scores.slot_error_rate:.2%}"),
            ("Fixed sentences", f"{scores.fixed_sentences:.2%}"),
        ]
        yield table(
            f"{scores.mrls:,} MRLs, {scores.rows:,} references", ("Measure", "Value"), measures
        )
        if scores.worst:
            rows = (
                (c["mrl"], c["text"], c["reference"], ", ".join(c["errors"])) for c in scores.worst
            )
            yield table("Worst cases", ("MRL", "Said", "A reference", "Slot errors"), rows)
        if audited := self.audit:
            measures = [
                ("Says exactly its MRL", f"{audited.exact:.2%}"),
                ("Fixed sentences", f"{audited.fixed_sentences:.2%}"),
                ("Different wordings, slots apart", f"{audited.wordings:,}"),
                ("Median ms; 95th percentile", "{median}; {p95}".format(**audited.milliseconds)),
            ]
            title = f"Audit of {audited.turns:,} turns in {audited.dialogues:,} dialogues"
            yield table(title, ("Measure", "Value"), measures)
            if audited.faults:
                faults = ((c["mrl"], c["text"], ", ".join(c["errors"])) for c in audited.faults)
                yield table("Faults", ("MRL", "Said", "Fault"), faults)

    def plot(self, path: Path) -> None:
        drafts = list(dict.fromkeys(case.draft for case in self.said if case.draft))
        if not (drafts and isinstance(self.nlg, Speaker | SlotWriter)):
            raise InputError("There is no attention to plot: no seq2seq wrote these sentences.")
        drafts.sort(key=lambda draft: len(draft.source), reverse=True)
        chosen = drafts[:: max(len(drafts) // _PLOTTED, 1)][:_PLOTTED]
        draw_attention(self.nlg.model, examples_of(self.nlg.model, chosen), path)
