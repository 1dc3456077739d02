from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_ceilings

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    save_json(
        run_ceilings(corpus, snakemake.wildcards.learner, snakemake.params.settings),
        snakemake.output[0],
    )
