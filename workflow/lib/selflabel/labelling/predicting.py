"""A label and a confidence for every item."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from selflabel.dataset import Dataset
from selflabel.learners.adapter import class_scores
from selflabel.learners.methods import fit_method, input_for
from selflabel.progress import progress
from selflabel.seeds import rng_for
from selflabel.studies.draws import label_some

# The other methods fit an SVM or refit after every batch, which takes too long on more rows.
MOST_LABELLED, MOST_UNLABELLED = 4000, 2000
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
    rng, given = rng_for(settings["seed"], "pool"), np.flatnonzero(codes >= 0)
    pool = rng.permutation(unlabelled)[:MOST_UNLABELLED]
    kept = label_some(rng.permutation(given), unlabelled, codes, MOST_LABELLED).first
    used = np.concatenate([np.sort(kept), pool])
    model = fit_method(method, X[used], codes[used], views, settings)
    blocks = np.array_split(unlabelled, len(unlabelled) // ROWS_PER_BLOCK + 1)
    scores = [class_scores(model, X[block])[0].T for block in progress(blocks, "Labelling")]
    explanation = f'The method was "{method}", as the settings asked.'
    if len(kept) < len(given):
        explanation += f" It learned from {len(kept):,} of the labels, drawn at random."
    return np.concatenate(scores), explanation
