"""A label and a confidence for every item."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.dataset import Dataset
from selflabel.design.seeds import rng_for
from selflabel.learners.adapter import class_scores
from selflabel.learners.methods import fit_method, input_for
from selflabel.progress import progress

# The papers' methods refit after every batch, which takes too long on more rows than this.
MOST_UNLABELLED = 2000
ROWS_PER_BLOCK = 2000


def label_all(
    dataset: Dataset, method: str, settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, str]:
    """The table of labels, and how the method went about it."""
    codes, views = dataset.codes, list(dataset.views.values())
    given, confidence = codes >= 0, np.ones(len(codes))
    explanation = "Every item had a label already."
    if not given.all():
        X = input_for(method, dataset.X, views)
        probabilities, explanation = _probabilities(method, X, codes, views, settings)
        codes[~given], confidence[~given] = probabilities.argmax(axis=1), probabilities.max(axis=1)
    labels = np.array(dataset.classes)[codes]
    columns = {
        "id": dataset.ids,
        "label": labels,
        "confidence": confidence.round(6),
        "given": given,
    }
    return pd.DataFrame(columns), explanation


def _probabilities(
    method: str, X: np.ndarray, codes: np.ndarray, views: Any, settings: Mapping[str, Any]
) -> tuple[np.ndarray, str]:
    """Of each class, for the unlabelled rows."""
    unlabelled = np.flatnonzero(codes < 0)
    if method == "auto":
        model = fit_method(method, X, codes, views, settings)
        return model.label_distributions_[unlabelled], model.explanation_
    pool = rng_for(settings["seed"], "pool").permutation(unlabelled)[:MOST_UNLABELLED]
    used = np.concatenate([np.flatnonzero(codes >= 0), pool])
    model = fit_method(method, X[used], codes[used], views, settings)
    blocks = np.array_split(unlabelled, len(unlabelled) // ROWS_PER_BLOCK + 1)
    scores = [class_scores(model, X[block])[0].T for block in progress(blocks, "Labelling")]
    return np.concatenate(scores), f'The method was "{method}", as the settings asked.'
