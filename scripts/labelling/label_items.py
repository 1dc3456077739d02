from pathlib import Path

from selflabel.dataset import Dataset
from selflabel.io.spreadsheets import write_csv
from selflabel.io.workbooks import write_xlsx
from selflabel.jobs import logged, tell
from selflabel.labelling.edits import remember
from selflabel.labelling.predicting import label_all
from selflabel.storage import save_json

with logged(snakemake.log[0]):
    dataset = Dataset.load(snakemake.input[0])
    tell(
        f"Learning from {(dataset.labels != '').sum():,} labels among {len(dataset.ids):,} items …"
    )
    labels, explanation = label_all(dataset, snakemake.params.method, snakemake.params.settings)
    tell(explanation)
    write_csv(labels, snakemake.output.csv)
    write_xlsx(labels, snakemake.output.xlsx)
    for file in map(Path, [snakemake.output.csv, snakemake.output.xlsx]):
        remember(file, file.parent)
    save_json(
        {"explanation": explanation, "labels": labels.to_dict("list")}, snakemake.output.result
    )
