import numpy as np

from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.corpus import Corpus
from selflabel.studies.typicalness import describe_bags, fill_bags, overall_typicalness

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    scores = overall_typicalness(np.load(snakemake.input.typicalness))
    arguments = (corpus.codes, corpus.classes, snakemake.params.settings)
    bags = fill_bags(scores, *arguments)
    np.savez(snakemake.output.bags, allow_pickle=False, **bags)
    save_json(describe_bags(bags, *arguments), snakemake.output.sizes)
