import pandas as pd

from selflabel.io.spreadsheets import write_csv
from selflabel.jobs import logged
from selflabel.storage import load_rows
from selflabel.studies.conditions import EVERY_CONDITION, Condition, conditions_of
from selflabel.studies.corpus import Corpus

with logged(snakemake.log[0]):
    corpus = Corpus.load(snakemake.input.corpus)
    conditions = conditions_of(EVERY_CONDITION, list(corpus.views), corpus.classes)
    order = {condition: place for place, condition in enumerate(conditions)}
    runs = load_rows(snakemake.input.shards)
    runs.sort(key=lambda row: order[Condition(*(row[factor] for factor in Condition._fields))])
    write_csv(pd.DataFrame(runs), snakemake.output.runs)
    write_csv(pd.DataFrame(load_rows(snakemake.input.ceilings)), snakemake.output.ceilings)
