from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.studies.corpus import Corpus

with logged(snakemake.log[0]):
    Corpus.prepare(Dataset.load(snakemake.input[0]), **snakemake.params.settings).save(
        snakemake.output[0]
    )
