from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.storage import save_json
from selflabel.studies.variants import rows_or_reason

with logged(snakemake.log[0]):
    result = rows_or_reason(Dataset.load(snakemake.input[0]), snakemake.params.settings)
    save_json(result, snakemake.output[0])
