"""How long the labelling page takes at 5,000 items: benchmarks/run DATA page

The items are random numbers around class centres, in two views as wide as those of a text.
"""

import tempfile
import threading
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import side_by_side
from selflabel.dataset import Dataset
from selflabel.io.tables import Table
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.page.server import create_app
from selflabel.labelling.page.session import Session
from selflabel.learners.suggest import ActiveLearner
from selflabel.reports.table_formats import markdown

ITEMS, WIDTH, OFFERED = 5000, 584, 15
VIEWS = {"words": list(range(200)), "model": list(range(200, WIDTH))}
SETTINGS = {"seed": 0, "find": None, "check_count": 30, "significance": 0.05}


def seconds(classes: int, labels: int, folder: Path) -> dict[str, float]:
    rng, truth = np.random.default_rng(0), np.arange(ITEMS) % classes
    X = rng.normal(0, 0.3, (classes, WIDTH))[truth] + rng.normal(size=(ITEMS, WIDTH))
    ids, cells = [f"item {row}" for row in range(ITEMS)], pd.DataFrame({"x": X[:, 0]})
    items = Items("timed", None, Table(ids, False, [""] * ITEMS, None, cells, []))
    dataset = Dataset.unlabelled(ids, X.astype(np.float32), [], VIEWS)
    session = Session(items, dataset, Labels(), folder / "timed.csv", SETTINGS)
    client = create_app(session, "token", threading.Event()).test_client()
    learner = ActiveLearner(dataset.X, list(VIEWS.values()), 0)
    for code in range(classes):
        session.save(f"class {code}", "label", str(code), list(range(code, labels, classes)))
    rows = count(labels)

    def save() -> None:
        row = next(rows)
        answer = {"key": str(row), "kind": "label", "label": str(truth[row]), "rows": [row]}
        assert client.post("/token/save", json=answer).status_code == 200

    def offer() -> None:
        asked = {"view": "next", "name": "", "count": OFFERED, "exclude": []}
        assert client.post("/token/offer", json=asked).status_code == 200

    def learn() -> None:
        learner.fit(np.where(np.arange(ITEMS) < labels, truth, -1)).suggest(OFFERED)

    names = ["Saving an answer (s)", "The next items (s)", "The learner alone (s)"]
    return dict(zip(names, side_by_side(save, offer, learn, repeats=3), strict=True))


if __name__ == "__main__":
    table = []
    for classes, labels in [(10, 40), (10, 200), (10, 2000), (77, 231)]:
        with tempfile.TemporaryDirectory() as folder:
            times = seconds(classes, labels, Path(folder))
        table.append({"Classes": classes, "Labels": labels, **times})
    print(markdown(pd.DataFrame(table)))
