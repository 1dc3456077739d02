"""A classifier that chooses and blends its methods by itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from selflabel.learners.arguments import UNLABELLED, encode_labels, generator_from, resolve_views
from selflabel.learners.base import PseudoLabeller
from selflabel.learners.blending import can_be_held_out, fit_blend
from selflabel.learners.candidates import Candidate, Rows, fit_candidates
from selflabel.learners.clusters import ClusterModel
from selflabel.learners.kernels import GaussianKernel, GraphKernel, RidgeModel
from selflabel.learners.representation import Components, Scaling

ROWS_PER_BLOCK = 2000
WORTH_NAMING = 0.1  # the least weight of a candidate that the explanation names


PARTS = (Candidate, ClusterModel, GaussianKernel, GraphKernel, RidgeModel, Components, Scaling)


def _plain(value: Any) -> Any:
    if isinstance(value, PARTS):
        return {"part": type(value).__name__} | {k: _plain(v) for k, v in vars(value).items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


def _built(value: Any) -> Any:
    if isinstance(value, dict):
        part = object.__new__({kind.__name__: kind for kind in PARTS}[value["part"]])
        vars(part).update({k: _built(v) for k, v in value.items() if k != "part"})
        return part
    return [_built(each) for each in value] if isinstance(value, list) else value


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
    - `view_weights_`: each view's share of the model, in the order of `views`.
    - `held_out_probabilities_`: for each labelled row, the probabilities with its own label hidden;
      NaN for the other rows. `held_out_accuracy_` is their accuracy (NaN if there are none), and
      `chance_` that of always answering the largest class.
    - `near_chance_`: whether the labels show that the model is hardly better than that.
    """

    def __init__(self, views: Sequence[Any] | None = None, random_state: Any = 0) -> None:
        self.views = views
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, label_rows: bool = True) -> "AutoClassifier":
        """With `label_rows=False` the rows of `X` are not labelled, which is quicker on many rows:
        `transduction_`, `label_distributions_` and `labeled_iter_` are then not set."""
        X = validate_data(self, X, accept_sparse="csr")
        self.classes_, codes = encode_labels(X, y)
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
        if label_rows:
            self._label_rows(X, codes, sampled, scores)
        usable = can_be_held_out(codes[rows.judges])
        tested, blended = rows.judges[usable], self._blend(held_out[:, usable])
        self.held_out_probabilities_ = np.full((len(codes), len(self.classes_)), np.nan, np.float32)
        self.held_out_probabilities_[tested] = blended
        right = blended.argmax(axis=1) == codes[tested]
        self.held_out_accuracy_ = float(right.mean()) if usable.any() else np.nan
        self.chance_ = float(np.bincount(codes[rows.judges]).max() / len(rows.judges))
        self.near_chance_ = len(tested) >= 20 and self.held_out_accuracy_ < self.chance_ + 0.05
        self.view_weights_ = np.full(len(views), 1 / len(views))
        self._explain(held_out, codes[rows.judges])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "classes_")
        return self._probabilities(validate_data(self, X, accept_sparse="csr", reset=False))

    def state(self) -> dict[str, Any]:
        """What `predict_proba` needs, as plain values and arrays."""
        names = ("_candidates", "_weights", "_offsets", "n_features_in_")
        return {name: _plain(getattr(self, name)) for name in names} | {
            "classes": self.classes_.tolist()
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "AutoClassifier":
        model = cls()
        vars(model).update({name: _built(v) for name, v in state.items() if name != "classes"})
        model.classes_ = np.array(state["classes"])
        return model

    def _scores(self, X: Any) -> np.ndarray:
        """Candidates × rows × classes."""
        seen = {space: space.transform(X) for space in {each.space for each in self._candidates}}
        return np.array([each.model.scores(seen[each.space]) for each in self._candidates])

    def _probabilities(self, X: Any) -> np.ndarray:
        blocks = gen_batches(X.shape[0], ROWS_PER_BLOCK)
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
