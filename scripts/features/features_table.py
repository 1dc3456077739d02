import pandas as pd

from selflabel.dataset import Dataset
from selflabel.io.spreadsheets import write_csv
from selflabel.jobs import logged

with logged(snakemake.log[0]):
    dataset = Dataset.load(snakemake.input[0])
    about = pd.DataFrame(
        {"id": dataset.ids, snakemake.params.group: dataset.groups, "label": dataset.labels}
    )
    write_csv(
        pd.concat([about, pd.DataFrame(dataset.X, columns=dataset.columns)], axis=1),
        snakemake.output[0],
    )
