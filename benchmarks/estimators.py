"""The estimators' CPU time as the rows grow: benchmarks/run DATA estimators"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.timing import side_by_side
from selflabel import (
    AutoClassifier,
    CoTrainingClassifier,
    ReinforcedSelfTrainingClassifier,
    suggest_rows,
)
from selflabel.reports.table_formats import markdown

SIZES, LABELS = (1000, 10_000, 100_000), 100


def seconds(rows: int) -> dict[str, str]:
    X, truth = make_classification(rows, 50, n_informative=20, n_classes=5, random_state=0)
    y = np.where(np.arange(rows) < LABELS, truth, -1)
    works: dict[str, Callable[[], object]] = {
        "suggest_rows": lambda: suggest_rows(X),
        "AutoClassifier": lambda: AutoClassifier().fit(X, y),
        "CoTrainingClassifier": lambda: CoTrainingClassifier().fit(X, y),
        "ReinforcedSelfTrainingClassifier": lambda: ReinforcedSelfTrainingClassifier().fit(X, y),
    }
    return dict(
        zip(works, map("{:.2f}".format, side_by_side(*works.values(), repeats=1)), strict=True)
    )


if __name__ == "__main__":
    table = pd.DataFrame({f"{rows:,} rows": seconds(rows) for rows in SIZES})
    print(markdown(table.reset_index(names="Seconds")))
