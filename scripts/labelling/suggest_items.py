from pathlib import Path

from selflabel.dataset import Dataset
from selflabel.jobs import logged, tell
from selflabel.labelling.sheets import write_sheets
from selflabel.learners.suggest import suggest_rows
from selflabel.storage import save_json

with logged(snakemake.log[0]):
    dataset, settings = Dataset.load(snakemake.input[0]), snakemake.params.settings
    codes = dataset.codes
    if codes.min() >= 0:
        tell("The labels that were found leave nothing unlabelled, so they are ignored.")
        codes[:] = -1
    views = list(dataset.views.values())
    rows = suggest_rows(dataset.X, settings["count"], views, settings["seed"], y=codes)
    folder = Path(snakemake.output[0]).parents[1]
    files = write_sheets(folder, "to_label", dataset.ids[rows].tolist(), snakemake.params.pictures)
    save_json(files, snakemake.output[0])
    tell(f"Label these {len(rows)} items: " + ", ".join(str(folder / file) for file in files))
