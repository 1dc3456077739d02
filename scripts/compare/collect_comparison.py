import pandas as pd

from selflabel.io.spreadsheets import write_csv
from selflabel.jobs import logged
from selflabel.storage import load_rows

with logged(snakemake.log[0]):
    write_csv(pd.DataFrame(load_rows(snakemake.input)), snakemake.output.runs)
