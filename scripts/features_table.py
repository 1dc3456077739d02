import pandas as pd

from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.spreadsheets import write_csv

with logged(snakemake.log[0]):
    dataset = Dataset.load(snakemake.input[0])
    about = pd.DataFrame(
        {"id": dataset.ids, snakemake.params.group: dataset.groups, "label": dataset.labels}
    )
    write_csv(
        pd.concat([about, pd.DataFrame(dataset.X, columns=dataset.columns)], axis=1),
        snakemake.output[0],
    )
