"""The studies' long tables with chosen accuracies, for tests of what is made from them."""

from itertools import product

import numpy as np
import pandas as pd

from selflabel.learners.method_names import METHODS
from selflabel.reports.results import published

STARTS = list(product(("typical", "untypical"), ("matching", "nonmatching")))
# It has the mean 0, and keeps a difference between two sides from being the same in every run.
WOBBLE = np.array([-0.002, -0.001, 0, 0.001, 0.002])


def cotraining_runs(finals, before=0.7, classes=("bark",), pairs=("svm",), wobble=1):
    """Five runs from each of STARTS, which end at `finals` on average. 6 of 8 picks are right."""
    rows = [
        (pair, name, *start, run, number, learner, final + wobble * step if number else before)
        for pair, name, (start, final), (run, step), number, learner in product(
            pairs,
            classes,
            zip(STARTS, finals, strict=True),
            enumerate(WOBBLE),
            (0, 5),
            ("h1", "joint"),
        )
    ]
    keys = ["pair", "positive", "bag", "distribution", "run", "round", "learner"]
    runs = pd.DataFrame(rows, columns=[*keys, "accuracy"])
    is_last = runs["round"] > 0
    return runs.assign(
        balanced_accuracy=runs["accuracy"],
        always_negative=0.75,
        labelled=20 + 8 * is_last,
        pseudo_labels=8 * is_last,
        pseudo_right=6 * is_last,
        first_positives=np.where(runs["distribution"] == "matching", 5, 15),
        commonest_answer=0.6,
        draw=runs["run"],
    )


def ceilings(classes=("bark",), views=("correlogram", "histogram")):
    places = product(("svm", "knn"), views, classes)
    table = pd.DataFrame(places, columns=["learner", "view", "positive"])
    return table.assign(accuracy=0.9, always_negative=0.75)


def sweep_runs(*finals, **options):
    """The variants "a", "b" and so on, each with its `finals`. Only "a" ends the same every run."""
    return pd.concat(
        cotraining_runs(each, wobble=place, **options).assign(variant="abcd"[place])
        for place, each in enumerate(finals)
    ).reset_index(drop=True)


def selftraining_runs(changes=None):
    """The paper's means, with the SVM and auto at 90%. `changes` has others by (set, method)."""
    paper = published("paper_table2").set_index("dataset").assign(svm=0.9, auto=0.9)
    means = paper.stack().to_dict() | (changes or {})
    rows = [
        (dataset, method, split, mean + step * list(paper).index(method))
        for (dataset, method), mean in means.items()
        for split, step in enumerate(WOBBLE)
    ]
    runs = pd.DataFrame(rows, columns=["dataset", "method", "split", "accuracy"])
    stopped = np.where(runs["method"].str.startswith("self"), "no_agreement", "")
    return runs.assign(stopped=stopped, pseudo_labels=600, pseudo_right=500)


def compare_runs(by_count, total_groups=2000):
    """`by_count` has, for each number of labels, the methods whose mean is not 70%."""
    rows = [
        (count, method, split, means.get(method, 0.7) + step * place)
        for count, means in by_count.items()
        for (place, method), (split, step) in product(enumerate(METHODS), enumerate(WOBBLE))
    ]
    runs = pd.DataFrame(rows, columns=["labels", "method", "split", "accuracy"])
    sizes = {
        "training_rows": 1500,
        "test_rows": 500,
        "drawn_rows": 2000,
        "total_groups": total_groups,
    }
    return runs.assign(balanced_accuracy=runs["accuracy"], **sizes)
