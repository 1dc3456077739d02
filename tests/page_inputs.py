"""Small data for the labelling page, in which item n is of class n % classes.

`python -m page_inputs FOLDER OPTIONS` serves it, with OPTIONS as JSON.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from selflabel.dataset import Dataset
from selflabel.io.folder import Listing
from selflabel.io.tables import Table
from selflabel.jobs import logged
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.page.server import serve

NAMES = ("bark", "moss", "sand")
MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>"


def page_inputs(folder, kind="texts", names=NAMES, count=90, given=0, numbered=False, **settings):
    """The arguments of `serve`. The first `given` items have labels, as if from a file."""
    rng, codes = np.random.default_rng(0), np.arange(count) % len(names)
    X = rng.normal(0, 5, (len(names), 30))[codes] + rng.normal(size=(count, 30))
    if kind == "pictures":
        ids = [f"{row}.tif" for row in range(count)]
        for row, name in enumerate(ids):
            Image.fromarray(np.full((20, 30), 10 * row, np.uint16)).save(folder / name)
        listing = Listing(str(folder), dict.fromkeys(ids, ""), [[20, 30]] * count, (0, 10 * count))
        items = Items("mine", listing)
    else:
        ids = [str(row + 1) if numbered else f"{row}.txt" for row in range(count)]
        texts = [f"Text {row} {MARKUP}" for row in range(count)]
        cells = pd.DataFrame({"text": texts, "size": [np.nan, *range(1, count)]})
        items = Items("mine", None, Table(ids, numbered, [""] * count, None, cells, []), ("text",))
    dataset = Dataset.unlabelled(ids, X, list(map(str, range(30))), {"all": list(range(30))})
    labels = Labels({ids[row]: names[codes[row]] for row in range(given)})
    defaults = {"seed": 0, "port": None, "find": None, "check_count": 10, "significance": 0.05}
    return items, dataset, labels, folder / "annotations/mine.csv", defaults | settings


if __name__ == "__main__":
    with logged(f"{sys.argv[1]}/annotate.log"):
        print(serve(*page_inputs(Path(sys.argv[1]), **json.loads(sys.argv[2]))))
