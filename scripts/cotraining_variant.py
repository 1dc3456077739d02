from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.jobs import logged
from selflabel.storage import save_json
from selflabel.studies.variants import run_variant

with logged(snakemake.log[0]):
    try:
        result = {"rows": run_variant(Dataset.load(snakemake.input[0]), snakemake.params.settings)}
    except InputError as error:  # the data cannot answer this question; the others go on
        save_json({"rows": [], "skipped": str(error)}, snakemake.output[0])
    else:
        save_json(result, snakemake.output[0])
