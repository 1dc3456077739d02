import numpy as np

from selflabel.jobs import logged
from selflabel.storage import save_json
from selflabel.studies.bags import describe_bags, fill_bags
from selflabel.studies.corpus import Corpus
from selflabel.studies.typicalness import overall_typicalness

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    scores = overall_typicalness(np.load(snakemake.input.typicalness))
    arguments = (scores, corpus.codes, corpus.classes, snakemake.params.settings)
    bags = fill_bags(*arguments)
    np.savez(snakemake.output.bags, allow_pickle=False, typicalness=scores, **bags)
    save_json(describe_bags(bags, *arguments), snakemake.output.sizes)
