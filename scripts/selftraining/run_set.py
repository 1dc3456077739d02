import numpy as np

from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.selftraining import run_set

with logged(snakemake.log[0]):
    with np.load(snakemake.input[0]) as stored:
        X, truth, params = stored["X"], stored["truth"], snakemake.params
    tables = run_set(snakemake.wildcards.dataset, X, truth, params.splits, params.settings)
    save_json(tables, snakemake.output[0])
