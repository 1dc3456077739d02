"""Every method on a user's labelled data, from a given number of labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from selflabel.dataset import Dataset
from selflabel.learners.method_names import METHODS
from selflabel.learners.methods import scale_for
from selflabel.progress import progress
from selflabel.seeds import rng_for
from selflabel.storage import Rows
from selflabel.studies.draws import Draw, label_some, split_groups
from selflabel.studies.scoring import over_all_classes
from selflabel.studies.trials import fit_on_draw

TEST_SHARE = 0.25


def compare_methods(dataset: Dataset, count: int, settings: Mapping[str, Any]) -> Rows:
    codes, classes, views = dataset.codes, dataset.classes, list(dataset.views.values())
    known = np.flatnonzero(codes >= 0)
    groups = np.unique(dataset.groups[known], return_inverse=True)[1]
    rows = []
    for split in progress(range(1, settings["splits"] + 1), f"Comparing with {count} labels"):
        rng = rng_for(settings["seed"], "compare", split)
        training, test = split_groups(groups, codes[known], classes, TEST_SHARE, rng)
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
                | {"drawn_rows": len(used), "total_rows": len(known)}
            )
    return rows
