from pathlib import Path

from selflabel.dataset import Dataset
from selflabel.io.spelling import folded
from selflabel.io.versions import record_outputs
from selflabel.jobs import logged
from selflabel.labelling.items import Items, results_folder
from selflabel.labelling.labels import Labels
from selflabel.labelling.sheets import write_sheets
from selflabel.learners.suggest import suggest_rows

with logged(snakemake.log[0]):
    items, labels = Items.load(snakemake.input), Labels.load(snakemake.input.labels)
    dataset = Dataset.load(snakemake.input.dataset).with_labels(labels.given)
    settings, folder = snakemake.params.settings, results_folder(snakemake.output.summary)
    find = settings["find"] and next(
        c for c in dataset.classes if folded(c) == folded(settings["find"])
    )
    asked = {*labels.checked, *labels.skipped}
    rows = suggest_rows(
        dataset.X,
        settings["count"],
        list(dataset.views.values()),
        settings["seed"],
        y=dataset.codes,
        find=dataset.classes.index(find) if find else None,
        exclude=[row for row, item in enumerate(items.ids) if item in asked],
    )
    files = write_sheets(items, rows.tolist(), list(labels.class_sizes()), folder, "to_label")
    record_outputs(files, folder / "work/versions/to_label.json", snakemake.params.version)
    which = f'the likeliest to be "{find}"' if find else "the most useful to label next"
    lines = [
        f"These {len(rows):,} items are {which}. Fill in {files[0]} or {files[1]}.",
        *(f"To see the pictures, open {page}." for page in files[2:]),
        'Then run the target "label", and name that file with labels=FILE.',
    ]
    Path(snakemake.output.summary).write_text("\n".join(lines), encoding="utf-8")
