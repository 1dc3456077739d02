from selflabel.dataset import Dataset
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.compare import compare_methods

with logged(snakemake.log[0]):
    count = int(snakemake.wildcards.labels)
    save_json(
        compare_methods(Dataset.load(snakemake.input[0]), count, snakemake.params.settings),
        snakemake.output[0],
    )
