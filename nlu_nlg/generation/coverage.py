"""Reads which facts a sentence states, to rank a beam by what it leaves out or makes up.

This is the reranker of Dušek and Jurčíček (2016), arXiv:1606.05491, with a linear classifier.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from nlu_nlg.generation.tokens import Tokens

_BIAS = ""
_MOST_FACTS = 200
_MOST_SENTENCES = 15_000


def _features(tokens: Tokens) -> set[str]:
    words = [token.strip().lower() for token in tokens]
    triples = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return {_BIAS, *words, *map(" ".join, pairwise(words)), *triples}


@dataclass(frozen=True)
class Coverage:
    """For each fact, such as `area[riverside]`, the weights of the n-grams that tell of it."""

    weights: Mapping[str, Mapping[str, float]]

    @classmethod
    def fit(cls, sentences: Sequence[tuple[Tokens, Set[str]]]) -> "Coverage":
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.linear_model import LogisticRegression

        sentences = sentences[:: 1 + len(sentences) // _MOST_SENTENCES]
        large = len(sentences) > 1000
        counter = CountVectorizer(analyzer=_features, min_df=4 if large else 1)
        table = counter.fit_transform([tokens for tokens, _ in sentences]).astype(float)
        names = counter.get_feature_names_out()
        counts = Counter(fact for _, facts in sentences for fact in sorted(facts))
        weights = {}
        for fact, count in counts.most_common(_MOST_FACTS):
            if count == len(sentences):
                continue
            model = LogisticRegression(
                C=0.3 if large else 10, l1_ratio=1, solver="liblinear", tol=1e-2, random_state=0
            )
            model.fit(table, [fact in facts for _, facts in sentences])
            learned = {names[n]: float(model.coef_[0, n]) for n in model.coef_[0].nonzero()[0]}
            learned[_BIAS] = learned.get(_BIAS, 0) + float(model.intercept_[0])
            weights[fact] = {name: round(weight, 3) for name, weight in learned.items()}
        return cls(weights)

    def errors(self, tokens: Tokens, facts: Set[str]) -> set[str]:
        """The facts that the sentence lacks or adds, of those that can be read."""
        features = _features(tokens)
        return {
            fact
            for fact, weights in self.weights.items()
            if (sum(weights.get(feature, 0) for feature in features) > 0) != (fact in facts)
        }
