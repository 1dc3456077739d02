import numpy as np

from selflabel.jobs import logged
from selflabel.storage import load_each, load_json
from selflabel.views.correlogram import correlogram_features

with logged(snakemake.log[0]):
    colours = load_json(snakemake.input.listing)["colours"]
    rows = [correlogram_features(tiles, colours) for tiles in load_each(snakemake.input.tiles)]
    np.save(snakemake.output[0], np.concatenate(rows))
