"""Every method on a user's labelled data, from a given number of labels."""

from typing import TypedDict

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.learners.method_names import METHODS, MethodSettings
from selflabel.learners.methods import scale_for
from selflabel.progress import progress
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.draws import Draw, label_some, split_groups
from selflabel.studies.selftraining import fit_on_draw, over_all_classes

TEST_SHARE = 0.25


class CompareSettings(TypedDict):
    seed: int
    splits: int
    most_rows: int
    methods: dict[str, MethodSettings]


def compare_methods(dataset: Dataset, count: int, settings: CompareSettings) -> Rows:
    codes, classes, views = dataset.codes, dataset.classes, list(dataset.views.values())
    known = np.flatnonzero(codes >= 0)
    groups = _with_copies_joined(dataset.groups[known], dataset.X[known])
    rows = []
    for split in progress(range(1, settings["splits"] + 1), f"Comparing with {count} labels"):
        rng = rng_for(settings["seed"], "compare", split)
        try:
            training, test = split_groups(groups, codes[known], classes, TEST_SHARE, rng)
        except InputError as error:
            raise InputError(f"{error} Items with equal features count as one.") from None
        most_tested = int(settings["most_rows"] * TEST_SHARE)
        first, unlabelled, test = label_some(
            known[training], known[test[:most_tested]], codes, count
        )
        seen = np.concatenate([first, unlabelled])[: settings["most_rows"] - most_tested]
        used = np.concatenate([seen, test])
        draw = Draw(*np.split(np.arange(len(used)), [len(first), len(seen)]))
        for method in METHODS:
            offset, factor = scale_for(method, dataset.X[seen], views)
            X = (dataset.X[used] - offset) * factor
            model = fit_on_draw(method, X, codes[used], draw, views, settings["methods"][method])
            rows.append(
                {"labels": count, "method": method, "split": split}
                | over_all_classes(model.predict(X[draw.test]), codes[test])
                | {"training_rows": len(seen), "test_rows": len(test)}
                | {"drawn_rows": len(used), "total_groups": int(groups.max()) + 1}
            )
    return rows


def _with_copies_joined(groups: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Group numbers, equal for copies of a row: a copy among the test rows would test nothing."""
    numbers = np.unique(groups, return_inverse=True)[1]
    contents = pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False)
    firsts, copy_of = np.unique(contents, return_index=True, return_inverse=True)[1:]
    links = (np.ones(len(X)), (numbers, numbers[firsts[copy_of]]))
    graph = sparse.coo_array(links, shape=(numbers.max() + 1,) * 2)
    return connected_components(graph, directed=False)[1].astype(np.intp)[numbers]
