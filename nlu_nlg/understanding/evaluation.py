"""Measures an NLU on held-out rows."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from games.rulebook import Rulebook
from nlu_nlg.corpus import Row
from nlu_nlg.understanding.calibration import reliability
from nlu_nlg.understanding.dialects import TuteeDialect
from nlu_nlg.understanding.interpreter import Guess, Interpreter
from nlu_nlg.understanding.outside import Outside
from nlu_nlg.understanding.statements import stated_wins, wins_in
from nlu_nlg.understanding.training import hear, heard_with_act

ANSWERS = ("Affirm", "Negate", "Unknown")
REPLIES = (*ANSWERS, "Other")
REQUESTS = ("Undo", "Repeat", "Help", "ShowRules", "Play", "Finish")
_TIMED = 200


@dataclass(frozen=True)
class Measure:
    """The share of `rows` for which something holds, and the TF-IDF baseline's, if it has one."""

    name: str
    value: float
    rows: int
    baseline: float | None = None


@dataclass(frozen=True)
class Case:
    """A row, and what the model and the baseline made of it."""

    row: Row
    act: str
    guess: Guess
    exact: bool
    baseline: str | None

    @property
    def right(self) -> bool:
        return self.guess.act == self.act


@dataclass
class Report:
    measures: list[Measure] = field(default_factory=list)
    ask_below: float = 0.0
    slot_error_rate: float = 0.0
    milliseconds: dict[str, float] = field(default_factory=dict)
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    calibration: list[dict[str, float]] = field(default_factory=list)
    calibration_error: float = 0.0
    worst: list[dict[str, Any]] = field(default_factory=list)


def _share(name: str, flags: Iterable[bool], baseline: Iterable[bool] = ()) -> list[Measure]:
    """The measure, unless no row bears on it."""
    ours, theirs = list(flags), list(baseline)
    other = sum(theirs) / len(theirs) if theirs else None
    return [Measure(name, sum(ours) / len(ours), len(ours), other)] if ours else []


def _act_share(name: str, cases: Sequence[Case], acts: Sequence[str] = ()) -> list[Measure]:
    chosen = [case for case in cases if not acts or case.act in acts]
    baseline = (case.baseline == case.act for case in chosen if case.baseline)
    return _share(name, (case.right for case in chosen), baseline)


def _tf_idf(rows: Sequence[Row], acts: Sequence[str]) -> Callable[[Sequence[Row]], list[str]]:
    """The baseline: a linear classifier of acts, on the reply's and the question's n-grams."""
    from scipy.sparse import hstack
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    words = {"ngram_range": (1, 2), "token_pattern": r"\w+|\S", "sublinear_tf": True}
    views = [
        (TfidfVectorizer(**words), "text"),
        (TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True), "text"),
        (TfidfVectorizer(**words), "question"),
    ]

    def column(some: Sequence[Row], name: str) -> list[str]:
        return [getattr(row, name) or "?" for row in some]

    features = hstack([view.fit_transform(column(rows, name)) for view, name in views])
    classifier = LinearSVC(random_state=0).fit(features, acts)
    return lambda some: list(
        classifier.predict(hstack([view.transform(column(some, name)) for view, name in views]))
    )


@dataclass
class Evaluation:
    """The baseline learns from the rows `trained_on`; without any, there is no baseline."""

    interpreter: Interpreter
    trained_on: Sequence[Row] = ()

    def _act(self, row: Row) -> str:
        return heard_with_act(self.interpreter.dialect, row)[1]

    @cached_property
    def _baseline(self) -> Callable[[Sequence[Row]], Sequence[str | None]]:
        acts = [self._act(row) for row in self.trained_on]
        if len(set(acts)) < 2:
            return lambda rows: [None] * len(rows)
        return _tf_idf(self.trained_on, acts)

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        if not rows:
            return []
        dialect, replies = self.interpreter.dialect, [hear(row) for row in rows]
        canonical = [
            dialect.mrl(dialect.tokens(r.mrl, h), h) for r, h in zip(rows, replies, strict=True)
        ]
        found = zip(
            rows, canonical, self.interpreter.guess(replies), self._baseline(rows), strict=True
        )
        return [
            Case(row, self._act(row), best, best.mrl == mrl, baseline)
            for row, mrl, (best,), baseline in found
        ]

    def _asking(self, cases: Sequence[Case], prefix: str = "") -> list[Measure]:
        asked = [case.guess.confidence < self.interpreter.ask_below for case in cases]
        wrong = (not (case.right or ask) for case, ask in zip(cases, asked, strict=True))
        return _share(f"{prefix}wrong act, not asked about", wrong) + _share(
            f"{prefix}asked again", asked
        )

    def report(self, rows: Sequence[Row], worst: int = 10) -> Report:
        cases = self.cases(rows)
        seen = {row.text.lower() for row in self.trained_on}
        measures = _act_share("act", cases)
        if seen:
            unseen = [case for case in cases if case.row.text.lower() not in seen]
            measures += _act_share("act, wording not in training", unseen)
        measures += _share("exact MRL", (case.exact for case in cases))
        if isinstance(self.interpreter.dialect, TuteeDialect):
            measures += self._lesson_measures(cases)
        confidence = np.array([case.guess.confidence for case in cases])
        bands = reliability(confidence, np.array([case.right for case in cases]))
        gaps = sum(band["rows"] * abs(band["confidence"] - band["accuracy"]) for band in bands)
        wrong = [case for case in cases if not case.exact]
        wrong.sort(key=lambda case: (case.right, -case.guess.confidence * case.guess.detail))
        return Report(
            measures=measures,
            ask_below=self.interpreter.ask_below,
            slot_error_rate=self._slot_error_rate(cases),
            milliseconds=self._latency(rows),
            confusion={
                act: dict(Counter(case.guess.act for case in cases if case.act == act))
                for act in sorted({case.act for case in cases})
            },
            calibration=bands,
            calibration_error=gaps / len(cases),
            worst=[
                {"question": c.row.question, "say": c.row.text, "mrl": c.row.mrl}
                | {"read": c.guess.mrl, "confidence": c.guess.confidence}
                for c in wrong[:worst]
            ],
        )

    def _lesson_measures(self, cases: Sequence[Case]) -> list[Measure]:
        stated = [(case, stated_wins(case.row)) for case in cases]
        return [
            *_act_share("act of a reply", cases, REPLIES),
            *_act_share("act of a request", cases, REQUESTS),
            *self._asking([case for case, wins in stated if not wins]),
            *_share(
                "open answers and demonstrations, exact MRL",
                (case.exact for case, wins in stated if case.act == "Inform" and not wins),
            ),
            *_share(
                "all the rules in one message, exact rulebook",
                (wins_in(case.guess.mrl, case.row) == wins for case, wins in stated if wins),
            ),
        ]

    def outside_measures(self, outside: Outside, split: str, rows: Sequence[Row]) -> list[Measure]:
        """Measures on other people's text. CLINC's rows follow the yes/no questions of `rows`."""
        questions = sorted({row.question for row in rows if self._act(row) in ANSWERS[:2]}) or [""]
        off_topic = outside.clinc("oos_test" if split == "test" else "oos_val")
        asked = [replace(row, question=q) for row, q in zip(off_topic, cycle(questions))]
        strays, sample = self.cases(asked), self.cases(outside.replies(split))
        lessons = outside.lessons() if split == "test" else []
        told = [Row(line["say"], "Win()", "How do you win?", fields=line) for line in lessons]
        truths = [
            Rulebook.from_dict({k: line[k] for k in ("equipment", "wins")} | {"name": "told"})
            for line in lessons
        ]
        return [
            *_act_share("Circa, yes and no rows", self.cases(outside.circa(split))),
            *_share(
                "CLINC out of scope, taken for an answer",
                (case.guess.act in (*ANSWERS, "Inform") for case in strays),
                (case.baseline in (*ANSWERS, "Inform") for case in strays if case.baseline),
            ),
            *_act_share("outside sample: act of a reply", sample, REPLIES),
            *_act_share("outside sample: act of a request", sample, REQUESTS),
            *self._asking(sample, "outside sample: "),
            *_share(
                "outside sample: exact rulebook",
                (
                    wins_in(case.guess.mrl, case.row) == truth.wins
                    for case, truth in zip(self.cases(told), truths, strict=True)
                ),
            ),
        ]

    def _slot_error_rate(self, cases: Sequence[Case]) -> float:
        """Tokens of the MRL that are missing or added, over those that should be there."""
        errors = total = 0
        for case in cases:
            true, read = (
                Counter(self.interpreter.dialect.tokens(mrl, hear(case.row)))
                for mrl in (case.row.mrl, case.guess.mrl)
            )
            errors += (true - read).total() + (read - true).total()
            total += true.total()
        return errors / total

    def _latency(self, rows: Sequence[Row]) -> dict[str, float]:
        """One reply at a time, as in the chat."""
        times = []
        for row in rows[:: max(len(rows) // _TIMED, 1)]:
            start = time.perf_counter()
            self.interpreter.guess([hear(row)], count=3)
            times.append(1000 * (time.perf_counter() - start))
        return {"median": float(np.median(times)), "p95": float(np.percentile(times, 95))}
