import pandas as pd

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.reports.cotraining import cotraining_tables
from selflabel.reports.results import read_result
from selflabel.reports.table_formats import write_tables

with logged(snakemake.log[0]):
    runs, ceilings = read_result(snakemake.input.runs), read_result(snakemake.input.ceilings)
    tables = cotraining_tables(runs, ceilings, snakemake.params.significance)
    write_tables(tables | {"bags": pd.DataFrame(load_json(snakemake.input.bags))}, snakemake.output)
