"""The paper's experiment: each method on the same random splits of a benchmark set."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from selflabel.learners.method_names import MethodSettings
from selflabel.learners.methods import Views, fit_method
from selflabel.learners.selftraining import ReinforcedSelfTrainingClassifier
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.draws import Draw, label_some

# The paper's three columns, then ours.
METHODS = ("knn", "self_training", "self_training_svm", "svm", "auto")


class SplitSettings(MethodSettings, total=False):
    labelled: int
    tested: int
    splits: int
    overlap: float


def draw_split(name: str, truth: np.ndarray, split: int, settings: SplitSettings) -> Draw:
    order = rng_for(settings["seed"], "split", name, split).permutation(len(truth))
    test, training = np.split(order, [settings["tested"]])
    return label_some(training, test, truth, settings["labelled"])


def fit_on_draw(
    method: str,
    X: np.ndarray,
    truth: np.ndarray,
    draw: Draw,
    views: Views,
    settings: MethodSettings,
) -> Any:
    """The model's rows are `draw.first`, then `draw.unlabelled`. It sees no test row."""
    y = np.concatenate([truth[draw.first], np.full(len(draw.unlabelled), -1)])
    return fit_method(method, X[np.concatenate([draw.first, draw.unlabelled])], y, views, settings)


def over_all_classes(predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """The share of right answers, and the mean of that share over the classes."""
    right = predicted == truth
    sizes = np.bincount(truth)
    recalls = np.bincount(truth, weights=right)[sizes > 0] / sizes[sizes > 0]
    return {"accuracy": float(right.mean()), "balanced_accuracy": float(recalls.mean())}


def run_split(
    method: str, X: np.ndarray, truth: np.ndarray, draw: Draw, settings: SplitSettings
) -> tuple[dict[str, Any], Rows]:
    """The method's scores, and for a self-training method its pseudo-labels by round."""
    model = fit_on_draw(method, X, truth, draw, None, settings)
    scores: dict[str, Any] = over_all_classes(model.predict(X[draw.test]), truth[draw.test])
    scores |= {"stopped": "", "pseudo_labels": 0, "pseudo_right": 0}
    if not isinstance(model, ReinforcedSelfTrainingClassifier):
        return scores, []
    rounds = model.labeled_iter_[len(draw.first) :]
    right = model.transduction_[len(draw.first) :] == truth[draw.unlabelled]
    scores["stopped"] = model.termination_condition_
    scores["pseudo_labels"], scores["pseudo_right"] = int((rounds > 0).sum()), int(right.sum())
    return scores, [
        {"round": n, "added": int((rounds == n).sum()), "right": int(right[rounds == n].sum())}
        for n in range(1, model.n_iter_ + 1)
    ]


def run_set(
    name: str, X: np.ndarray, truth: np.ndarray, splits: Iterable[int], settings: SplitSettings
) -> dict[str, Rows]:
    tables: dict[str, Rows] = {"runs": [], "rounds": []}
    for split in splits:
        draw = draw_split(name, truth, split, settings)
        for method in METHODS:
            place = {"dataset": name, "method": method, "split": split}
            scores, rounds = run_split(method, X, truth, draw, settings)
            tables["runs"].append(place | scores)
            tables["rounds"] += [place | row for row in rounds]
    return tables


def run_set_variant(name: str, X: np.ndarray, truth: np.ndarray, settings: SplitSettings) -> Rows:
    """For a sweep: the k-NN before self-training (round 0) and after it (round 1)."""
    rows, overlap = [], settings["overlap"]
    for split in range(1, settings["splits"] + 1):
        draw = draw_split(name, truth, split, settings)
        place = {"dataset": name, "run": split, "draw": draw.checksum, "overlap": overlap}
        for stage, method in enumerate(("knn", "self_training_svm")):
            rows.append(place | {"round": stage} | run_split(method, X, truth, draw, settings)[0])
    return rows
