"""A classifier that chooses and blends its methods by itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.utils import gen_batches

from selflabel.learners.arguments import UNLABELLED, generator_from, resolve_views
from selflabel.learners.base import PseudoLabeller
from selflabel.learners.blending import can_be_held_out, fit_blend
from selflabel.learners.candidates import Rows, fit_candidates
from selflabel.progress import progress

ROWS_PER_BLOCK = 2000
WORTH_NAMING = 0.1  # the least weight of a candidate that the explanation names


class AutoClassifier(PseudoLabeller):
    """Fits models that rest on different assumptions, and blends them by how well they predict.

    In `y`, -1 or a missing value marks an unlabelled row. `views` lists each view's columns; the
    views count equally, and columns in none are ignored. The default is one view of all columns.

    After `fit`:

    - `transduction_`, `label_distributions_`: every row's label and class probabilities. Given
      labels stay as given, with probability 1.
    - `labeled_iter_`: 0 for a given label, 1 for the others.
    - `choices_`: for each candidate, the heaviest first, its name (`candidate`), its share of the
      blend (`weight`) and the share of held-out labels it got right (`score`; NaN if none could be
      held out). Unless the labelled rows are a random sample, a score is no estimate of accuracy.
    - `explanation_`: the same in sentences.
    """

    def __init__(self, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        self.views = views
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "AutoClassifier":
        X, codes = self._training_data(X, y)
        rng = generator_from(self.random_state)
        views = resolve_views(
            [slice(None)] if self.views is None else self.views,
            X.shape[1],
            getattr(self, "feature_names_in_", None),
        )
        rows = Rows(codes, rng)
        self._candidates = fit_candidates(X, codes, rows, views, rng)
        held_out = np.array([candidate.model.held_out for candidate in self._candidates])
        sampled = rng.permutation(len(codes))[:ROWS_PER_BLOCK]
        scores = self._scores(X[sampled])
        self._weights, self._offsets = fit_blend(
            held_out,
            scores.mean(axis=1),
            codes[rows.judges],
            np.array([candidate.prior for candidate in self._candidates]),
        )
        self._label_rows(X, codes, sampled, scores)
        self._explain(held_out, codes[rows.judges])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._probabilities(self._new_data(X))

    def _scores(self, X: Any) -> np.ndarray:
        """Candidates × rows × classes."""
        seen = {space: space.transform(X) for space in {each.space for each in self._candidates}}
        return np.array([each.model.scores(seen[each.space]) for each in self._candidates])

    def _probabilities(self, X: Any) -> np.ndarray:
        blocks = progress(list(gen_batches(X.shape[0], ROWS_PER_BLOCK)), "Labelling")
        return np.concatenate([self._blend(self._scores(X[block])) for block in blocks])

    def _blend(self, scores: np.ndarray) -> np.ndarray:
        return softmax(np.tensordot(self._weights, scores, 1) + self._offsets, axis=1)

    def _label_rows(
        self, X: Any, codes: np.ndarray, sampled: np.ndarray, scores: np.ndarray
    ) -> None:
        """The `sampled` rows have their `scores` already."""
        unknown = codes == UNLABELLED
        self.label_distributions_ = np.eye(len(self.classes_))[codes]
        self.label_distributions_[sampled[unknown[sampled]]] = self._blend(scores)[unknown[sampled]]
        if len(others := np.setdiff1d(np.flatnonzero(unknown), sampled)):
            self.label_distributions_[others] = self._probabilities(X[others])
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        self.labeled_iter_ = unknown.astype(np.intp)

    def _explain(self, held_out: np.ndarray, codes: np.ndarray) -> None:
        usable = can_be_held_out(codes)
        right = (held_out.argmax(axis=2) == codes)[:, usable]
        # A candidate whose scores hardly vary has little say, whatever its weight.
        says = self._weights * (held_out.std(axis=(1, 2)) + 1e-9 if usable.any() else 1)
        shares = says / says.sum()
        sentences = [
            f"{len(shares)} methods were weighted by how well they predict {usable.sum()} given "
            "labels that were hidden from them in turn."
            if usable.any()
            else "There are too few labels to test the methods on, so they have their default "
            "weights. Two labels each for two classes would start to change them."
        ]
        self.choices_ = []
        for place in np.argsort(-shares, kind="stable"):
            candidate, share = self._candidates[place], float(shares[place])
            score = float(right[place].mean()) if usable.any() else np.nan
            self.choices_.append({"candidate": candidate.name, "weight": share, "score": score})
            if round(share, 2) >= WORTH_NAMING:
                sentences.append(
                    f'{share:.0%} of the weight goes to "{candidate.name}", '
                    f"which assumes that {candidate.assumption}."
                )
        self.explanation_ = " ".join(sentences)
