"""What `label` learns, and the answers that follow from it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from selflabel.dataset import Dataset
from selflabel.io.model_file import naming_damage, read_model, write_model
from selflabel.labelling.describing import views_from
from selflabel.labelling.labels import Labels
from selflabel.learners.adapter import class_scores
from selflabel.learners.auto import AutoClassifier
from selflabel.learners.method_names import MethodSettings
from selflabel.learners.methods import fit_method, scale_for
from selflabel.seeds import rng_for
from selflabel.studies.draws import label_some

# The methods other than auto fit an SVM or refit after every batch, which is slow on more rows.
MOST_LABELLED, MOST_UNLABELLED = 4000, 2000
ROWS_PER_BLOCK = 2000


@dataclass(frozen=True)
class Model:
    classes: list[str]
    views: dict[
        str, Any
    ]  # `is_table`, the transformer's `state`, and the `pretrained` model's name
    method: str
    learner: dict[str, Any]
    # What people said, by a checksum of each item: the labels learned from, and the checks.
    given: dict[str, str]
    checked: dict[str, str]

    def predict_proba(self, data: Any) -> pd.DataFrame:
        """Each class's probability for the rows of a data frame, or for a list of picture files."""
        X = views_from(self.views).transform(data)
        return pd.DataFrame(self.probabilities(X), columns=self.classes)

    def predict(self, data: Any) -> np.ndarray:
        return self.predict_proba(data).idxmax(axis=1).to_numpy()

    def probabilities(self, X: np.ndarray) -> np.ndarray:
        found = np.empty((len(X), len(self.classes)), np.float32)
        for start in range(0, len(X), ROWS_PER_BLOCK):
            block = X[start : start + ROWS_PER_BLOCK]
            if self.method != "auto":
                block = (block - self.learner["offset"]) * self.learner["factor"]
            found[start : start + ROWS_PER_BLOCK] = class_scores(self._classifier, block)[0].T
        return found

    def recognise(self, dataset: Dataset) -> tuple[dict[str, str], dict[str, str]]:
        """The given and the checked labels of those items that are the very ones it has seen."""
        wanted = self.given.keys() | self.checked.keys()
        keys = zip(_keys(dataset, range(len(dataset.ids))), dataset.ids.tolist(), strict=True)
        seen = {key: item for key, item in keys if key in wanted}
        if self.views["is_table"] and len(seen) < len(wanted):
            return {}, {}  # In another table, a few rows may have the same id and cells by chance.
        given, checked = (
            {seen[key]: label for key, label in labels.items() if key in seen}
            for labels in (self.given, self.checked)
        )
        return given, checked

    def save(self, path: str | Path) -> None:
        write_model(self, path)

    @cached_property
    def _classifier(self) -> Any:
        if self.method == "auto":
            return AutoClassifier.from_state(self.learner)
        # An SVM or a k-NN is little more than its training rows, so those are what is kept.
        return fit_method(self.method, *(self.learner[k] for k in ("X", "y", "views", "settings")))


def load_model(path: str | Path) -> Model:
    """Open a model.npz. It holds no code, so a file from someone else is safe to open."""
    model = Model(**read_model(path))
    with naming_damage(path):  # Try it once, so that a missing part shows now.
        views_from(model.views)
        model.probabilities(np.zeros((1, model.views["width"])))
    return model


def fit_model(
    dataset: Dataset, labels: Labels, views: dict[str, Any], method: str, settings: MethodSettings
) -> tuple[Model, dict[str, Any]]:
    """The model, and what its report says about the fit."""
    dataset = dataset.with_labels(labels.given)
    codes, columns = dataset.codes, list(dataset.views.values())
    given = np.flatnonzero(codes >= 0)
    if method == "auto":
        auto = AutoClassifier(columns, settings["seed"]).fit(dataset.X, codes, label_rows=False)
        learner, about = auto.state(), _about_auto(auto, dataset)
    else:
        rng, unlabelled = rng_for(settings["seed"], "pool"), np.flatnonzero(codes < 0)
        pool = rng.permutation(unlabelled)[:MOST_UNLABELLED]
        kept = label_some(rng.permutation(given), unlabelled, codes, MOST_LABELLED).first
        used = np.concatenate([np.sort(kept), pool])
        offset, factor = scale_for(method, dataset.X, columns)
        learner = {"X": (dataset.X[used] - offset) * factor, "y": codes[used], "views": columns}
        learner |= {"settings": settings, "offset": offset, "factor": factor}
        about = {"explanation": f'The method was "{method}", as the settings asked.'}
        if len(kept) < len(given):
            about["explanation"] += f" It learned from {len(kept):,} labels, drawn at random."
    row_of = pd.Index(dataset.ids).get_indexer
    known = [
        dict(zip(_keys(dataset, row_of(list(part))), part.values(), strict=True))
        for part in (labels.given, labels.checked)
    ]
    views = views | {"width": dataset.X.shape[1]}
    return Model(dataset.classes, views, method, learner, *known), about


def answer(
    model: Model, dataset: Dataset, known: Mapping[str, str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of labels and of probabilities. A label that a person gave always stands."""
    learned, checked = model.recognise(dataset)
    known, ids = checked | learned | dict(known), pd.Index(dataset.ids)
    classes = pd.Index(list(dict.fromkeys([*model.classes, *known.values()])))
    probabilities = model.probabilities(dataset.X)
    guesses = classes.to_numpy()[probabilities.argmax(axis=1)]
    guesses[ids.get_indexer(list(learned))] = ""
    rows = ids.get_indexer(list(known))
    probabilities = np.pad(probabilities, [(0, 0), (0, len(classes) - len(model.classes))])
    probabilities[rows] = 0
    probabilities[rows, classes.get_indexer(list(known.values()))] = 1
    labels = {
        "id": dataset.ids,
        "label": classes[probabilities.argmax(axis=1)],
        "confidence": probabilities.max(axis=1).astype(float).round(6),
        "given": ids.isin(known),
        "guess": guesses,
    }
    by_class = pd.DataFrame(probabilities.round(6), columns=classes)
    by_class.insert(0, "id", dataset.ids, allow_duplicates=True)
    return pd.DataFrame(labels), by_class


def _about_auto(auto: AutoClassifier, dataset: Dataset) -> dict[str, Any]:
    rows = np.flatnonzero(dataset.codes >= 0)
    held_out = auto.held_out_probabilities_[rows]
    tested = ~np.isnan(held_out[:, 0])
    guesses = np.array(dataset.classes, dtype=object)[held_out[tested].argmax(axis=1)]
    return {
        "explanation": auto.explanation_,
        "near_chance": bool(auto.near_chance_),
        "chance": float(auto.chance_),
        "held_out": dict(zip(dataset.ids[rows[tested]].tolist(), guesses.tolist(), strict=True)),
        "view_weights": dict(zip(dataset.views, map(float, auto.view_weights_), strict=True)),
    }


def _keys(dataset: Dataset, rows: Sequence[int]) -> Iterator[str]:
    for row in rows:
        content = dataset.ids[row].encode() + dataset.X[row].tobytes()
        yield hashlib.blake2b(content, digest_size=8).hexdigest()
