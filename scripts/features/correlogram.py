import numpy as np

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.storage import load_each
from selflabel.views.correlogram import correlogram_features

with logged(snakemake.log[0]):
    colours = load_json(snakemake.input.listing)["colours"]
    rows = [correlogram_features(tiles, colours) for tiles in load_each(snakemake.input.tiles)]
    np.save(snakemake.output[0], np.concatenate(rows))
