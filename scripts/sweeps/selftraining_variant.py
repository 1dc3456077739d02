import numpy as np

from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.selftraining import run_set_variant

with logged(snakemake.log[0]):
    settings, rows = snakemake.params.settings, []
    for name, path in zip(settings["datasets"], snakemake.input, strict=True):
        with np.load(path) as stored:
            rows += run_set_variant(name, stored["X"], stored["truth"], settings)
    save_json({"rows": rows}, snakemake.output[0])
