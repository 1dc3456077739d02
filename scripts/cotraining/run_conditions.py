import numpy as np

from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.studies.conditions import conditions_of
from selflabel.studies.corpus import Corpus
from selflabel.studies.cotraining import run_conditions
from selflabel.studies.starts import Starts

with logged(snakemake.log[0]):
    corpus, settings = Corpus.load(snakemake.input.corpus), snakemake.params.settings
    teams = conditions_of(snakemake.wildcards.shard, list(corpus.views), corpus.classes)
    starts = Starts(corpus, dict(np.load(snakemake.input.bags)), settings)
    save_json(run_conditions(corpus, teams, starts, settings), snakemake.output[0])
