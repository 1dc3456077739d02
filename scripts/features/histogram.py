import numpy as np

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.storage import load_each
from selflabel.views.tiles import histograms

with logged(snakemake.log[0]):
    colours = load_json(snakemake.input.listing)["colours"]
    rows = [histograms(tiles, colours) for tiles in load_each(snakemake.input.tiles)]
    np.save(snakemake.output[0], np.concatenate(rows))
