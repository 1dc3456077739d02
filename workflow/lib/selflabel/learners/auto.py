"""A classifier that chooses and blends its methods by itself."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.utils.validation import check_is_fitted, validate_data

from selflabel.learners.arguments import UNLABELLED, encode_labels, generator_from, resolve_views
from selflabel.learners.base import PseudoLabeller
from selflabel.learners.blending import Blend
from selflabel.learners.candidates import ASSUMPTIONS
from selflabel.learners.kernels import Predictor
from selflabel.learners.representation import Sample

WORTH_NAMING = 0.1  # the least weight of a candidate that the explanation names
MIN_TESTED = 20  # fewer held-out labels cannot show that a model is near chance
USEFUL_GAIN = 0.25  # a useful model avoids this share of the mistakes that guessing makes,
USEFUL_AUC = 0.7  # or at least ranks the rows this well


class AutoClassifier(PseudoLabeller):
    """Fits models that rest on different assumptions, and blends them by how well they predict.

    In `y`, -1 or a missing value marks an unlabelled row. `views` lists each view's columns, and
    the labels decide how much each view counts. The default is one view of all columns.

    After `fit`:

    - `transduction_`, `label_distributions_`: every row's label and class probabilities. Given
      labels stay as given, with probability 1.
    - `labeled_iter_`: 0 for a given label, 1 for the others.
    - `view_weights_`: the share that the labels give each view, in the order of `views`.
    - `held_out_probabilities_`: a labelled row's probabilities with its own label hidden, and NaN
      for other rows. `held_out_accuracy_` is their accuracy, and `chance_` that of always answering
      the largest class. Unless the labelled rows are a random sample, these estimate no accuracy.
    - `near_chance_`: whether the labels show that the model does little better than guessing.
    - `choices_`: for each kind of model, the heaviest first, its name (`candidate`), its share of
      the blend (`weight`) and its held-out accuracy (`score`). `explanation_` says it in sentences.
    """

    def __init__(self, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        self.views = views
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, label_rows: bool = True) -> Self:
        """With `label_rows=False`, which is quicker on many rows, the rows of `X` are not labelled:
        `transduction_`, `label_distributions_` and `labeled_iter_` are then not set."""
        X = validate_data(self, X, accept_sparse="csr")
        self.classes_, codes = encode_labels(X, y)
        names = getattr(self, "feature_names_in_", None)
        views = resolve_views(
            [slice(None)] if self.views is None else self.views, X.shape[1], names
        )
        blend = Blend(X, Sample(X, views, generator_from(self.random_state)), codes)
        self._predictor, self.view_weights_ = blend.predictor, blend.view_shares
        self._test(blend, codes)
        self._explain(blend, codes)
        if label_rows:
            self.label_distributions_ = blend.label(X, codes)
            self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
            self.labeled_iter_ = (codes == UNLABELLED).astype(np.intp)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "classes_")
        return self._predictor(validate_data(self, X, accept_sparse="csr", reset=False))

    def state(self) -> dict[str, Any]:
        """All that `predict_proba` needs, as plain values and arrays."""
        about = {"classes": self.classes_.tolist(), "n_features": self.n_features_in_}
        return about | self._predictor.state()

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        model = cls()
        model.classes_, model.n_features_in_ = np.array(state["classes"]), state["n_features"]
        model._predictor = Predictor.from_state(state)
        return model

    def _test(self, blend: Blend, codes: np.ndarray) -> None:
        self.held_out_probabilities_ = np.full((len(codes), len(self.classes_)), np.nan, np.float32)
        self.held_out_probabilities_[blend.rows] = blend.held_out
        truth = codes[blend.rows]
        sizes = np.bincount(truth if len(truth) else codes[codes != UNLABELLED])
        self.chance_ = float(sizes.max() / sizes.sum())
        self.held_out_accuracy_ = _accuracy(blend.held_out, truth)
        self.near_chance_ = (
            len(truth) >= MIN_TESTED
            and self.held_out_accuracy_ < self.chance_ + USEFUL_GAIN * (1 - self.chance_)
            and _highest_auc(blend.held_out, truth) < USEFUL_AUC
        )

    def _explain(self, blend: Blend, codes: np.ndarray) -> None:
        choices: dict[str, dict[str, Any]] = {}
        for place in np.argsort(-blend.influence, kind="stable"):
            name, held_out = blend.names[place], blend.each_held_out[place]
            score = _accuracy(held_out, codes[blend.rows])
            choice = choices.setdefault(name, {"candidate": name, "weight": 0, "score": score})
            choice["weight"] += float(blend.influence[place])
        self.choices_ = sorted(choices.values(), key=lambda choice: -choice["weight"])
        sentences = [
            f"{len(choices)} methods were weighted by how well they predict {len(blend.rows)} "
            "given labels that were hidden from them in turn."
            if len(blend.rows)
            else "There are too few labels to test the methods on, so they have their default "
            "weights. Two labels each for two classes would start to change them."
        ]
        sentences += [
            f'{choice["weight"]:.0%} of the weight goes to "{choice["candidate"]}", '
            f"which assumes that {ASSUMPTIONS[choice['candidate']]}."
            for choice in self.choices_
            if round(choice["weight"], 2) >= WORTH_NAMING
        ]
        if blend.taught:
            sentences.append("Their answers then taught a linear model, which refined them.")
        self.explanation_ = " ".join(sentences)


def _accuracy(scores: np.ndarray, truth: np.ndarray) -> float:
    return float((scores.argmax(axis=1) == truth).mean()) if len(truth) else np.nan


def _highest_auc(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """How often a row outranks those of other classes for its own class, plus a standard error."""
    n, sizes = len(truth), np.bincount(truth)[truth]
    ranks = rankdata(probabilities, axis=0)[np.arange(n), truth]
    # Each class counts equally, so that finding a rare one counts.
    weights = 1 / sizes / (1 / sizes).sum()
    auc = weights @ ((ranks - (sizes + 1) / 2) / (n - sizes))
    error = np.sqrt(weights @ weights / 12) / (1 - 1 / len(set(truth)))
    # Hiding a label can push the result below a half, which shows no more than a half does.
    return float(max(auc + error, 0.5 + 1.65 * error))
