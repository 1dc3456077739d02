"""Texts as numbers, from the words that they use. It needs no knowledge of the language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

MAX_TEXTS, MAX_TERMS, COMPONENTS = 10_000, 8000, 200


def terms_of(text: Any) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold() if isinstance(text, str) else ""
    words = re.findall(r"\w+", text)
    return words + [f"{first} {second}" for first, second in pairwise(words)]


class WordView(TransformerMixin, BaseEstimator):
    """TF-IDF of words and pairs of words, reduced to its strongest components."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, texts: Iterable[Any], y: Any = None) -> Self:
        texts = list(texts)
        rows = np.random.default_rng(self.random_state).permutation(len(texts))[:MAX_TEXTS]
        sample = [texts[row] for row in rows]
        counts = Counter(term for text in sample for term in dict.fromkeys(terms_of(text)))
        common = [each for each in counts.most_common(MAX_TERMS) if each[1] > 1] or [("", 1)]
        self.terms_ = [term for term, _ in common]
        self.rarity_ = 1 + np.log((1 + len(sample)) / (1 + np.array([n for _, n in common])))
        weights = self._weights(sample)
        axes = randomized_svd(weights, min(COMPONENTS, *weights.shape), n_iter=2, random_state=0)[2]
        self.axes_ = axes.T.astype(np.float16)
        return self

    def transform(self, texts: Iterable[Any]) -> np.ndarray:
        """Shape: (texts, components). An empty or missing text gives zeros."""
        return normalize(self._weights(texts) @ self.axes_.astype(np.float32))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"words_{place}" for place in range(self.axes_.shape[1])], dtype=object)

    def state(self) -> dict[str, Any]:
        return {"terms": self.terms_, "rarity": self.rarity_, "axes": self.axes_}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        view = cls()
        view.terms_, view.rarity_, view.axes_ = state["terms"], state["rarity"], state["axes"]
        return view

    def _weights(self, texts: Iterable[Any]) -> sparse.csr_array:
        places = {term: place for place, term in enumerate(self.terms_)}
        columns, starts = [], [0]
        for text in texts:
            columns += [places[term] for term in terms_of(text) if term in places]
            starts.append(len(columns))
        ones = np.ones(len(columns), np.float32)
        counts = sparse.csr_array((ones, columns, starts), (len(starts) - 1, len(places)))
        counts.sum_duplicates()
        counts.data[:] = (1 + np.log(counts.data)) * self.rarity_[counts.indices]
        return normalize(counts)
