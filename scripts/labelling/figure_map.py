import pandas as pd

from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.reports.figures.label_map import draw_label_map
from selflabel.reports.figures.style import save_figure
from selflabel.storage import load_json

with logged(snakemake.log[0]):
    dataset, labels = (
        Dataset.load(snakemake.input.dataset),
        pd.DataFrame(load_json(snakemake.input.result)["labels"]),
    )
    save_figure(*draw_label_map(dataset, labels, snakemake.params.title), snakemake.output)
