import numpy as np

from selflabel.jobs import logged
from selflabel.studies.corpus import Corpus
from selflabel.studies.typicalness import typicalness_by_view

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    np.save(
        snakemake.output[0], typicalness_by_view(corpus.views, corpus.codes, snakemake.params.seed)
    )
