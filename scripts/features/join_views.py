import numpy as np

from selflabel.dataset import Dataset
from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.views.correlogram import CORRELOGRAM_COLUMNS
from selflabel.views.tiles import histogram_columns

with logged(snakemake.log[0]):
    listing = load_json(snakemake.input.listing)
    ids = [tile for tiles in listing["ids"].values() for tile in tiles]
    pictures = [picture for picture, tiles in listing["ids"].items() for _ in tiles]
    columns = {
        "correlogram": CORRELOGRAM_COLUMNS,
        "histogram": histogram_columns(listing["colours"]),
    }
    X = np.hstack([np.load(snakemake.input[view]) for view in columns])
    names = [name for view in columns.values() for name in view]
    views = {view: [names.index(name) for name in own] for view, own in columns.items()}
    Dataset.unlabelled(ids, X, names, views, pictures).save(snakemake.output[0])
