from pathlib import Path

from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.labelling.checking import draw_for_checking
from selflabel.labelling.sheets import write_sheets
from selflabel.storage import save_json

with logged(snakemake.log[0]):
    dataset, settings = Dataset.load(snakemake.input[0]), snakemake.params.settings
    unlabelled = dataset.ids[dataset.labels == ""].tolist()
    drawn = draw_for_checking(unlabelled, settings["check_count"], settings["seed"])
    folder = Path(snakemake.output[0]).parents[1]
    save_json(
        write_sheets(folder, "to_check", drawn, snakemake.params.pictures), snakemake.output[0]
    )
