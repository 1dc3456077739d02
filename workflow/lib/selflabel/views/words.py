"""Texts as numbers, from the words that they use. It needs no knowledge of the language."""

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
STEM = 5  # a longer word also counts by its first letters, so that its inflected forms meet
WITHOUT_SPACES = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")  # beside those of wide characters


class _Spacing(dict[int, str]):
    """For `str.translate`: drops punctuation, and makes a word of each symbol and of each character
    of a script without spaces. A pattern for words would cut Indic ones at their vowel signs."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = unicodedata.category(character)[0]
        alone = (
            kind == "S"
            or unicodedata.east_asian_width(character) == "W"
            or unicodedata.name(character, "").startswith(WITHOUT_SPACES)
        )
        self[code] = " " if kind in "PZC" else f" {character} " if alone else character
        return self[code]


_SPACING = _Spacing()


def terms_of(text: Any) -> list[str]:
    """Words, stems and pairs of words. Saved models rest on this, so it must not change."""
    if not isinstance(text, str):
        return []
    words = unicodedata.normalize("NFKC", text).casefold().translate(_SPACING).split()
    stems = [word[:STEM] for word in words if len(word) > STEM]
    return words + stems + [f"{first} {second}" for first, second in pairwise(["", *words])]


class WordView(TransformerMixin, BaseEstimator):
    """TF-IDF of the commonest terms, reduced to its strongest components by an SVD.

    It learns from a random sample of the texts, and a row depends on its own text alone.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, texts: Iterable[Any], y: Any = None) -> Self:
        texts, rng = list(texts), np.random.default_rng(self.random_state)
        sample = [texts[row] for row in rng.permutation(len(texts))[:MAX_TEXTS]]
        counts = Counter(term for text in sample for term in dict.fromkeys(terms_of(text)))
        # A term that only one text has makes no two texts alike.
        common = [each for each in counts.most_common(MAX_TERMS) if each[1] > 1] or [("", 1)]
        self.terms_ = [term for term, _ in common]
        self.rarity_ = 1 + np.log((1 + len(sample)) / (1 + np.array([n for _, n in common])))
        weights = self._weights(sample)
        size = min(COMPONENTS, *weights.shape)
        axes = randomized_svd(weights, size, n_iter=3, random_state=rng.integers(2**31))[2]
        self.axes_ = axes.T.astype(np.float16)  # which halves a saved model
        return self

    def transform(self, texts: Iterable[Any]) -> np.ndarray:
        """Shape: (texts, components). A text without a known term gives zeros."""
        return normalize(self._weights(texts) @ self.axes_.astype(np.float32), copy=False)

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
