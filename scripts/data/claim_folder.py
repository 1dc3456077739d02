from selflabel.jobs import logged
from selflabel.storage import save_json

with logged(snakemake.log[0]):
    save_json(snakemake.params.identity, snakemake.output[0], indent=2)
