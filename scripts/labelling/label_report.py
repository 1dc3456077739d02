from pathlib import Path

import pandas as pd

from selflabel.io.versions import load_json
from selflabel.jobs import logged
from selflabel.labelling.findings import findings, tally, verdict
from selflabel.labelling.items import Items, results_folder
from selflabel.labelling.labels import Labels
from selflabel.reports.pages import write_report
from selflabel.storage import load_state

with logged(snakemake.log[0]):
    items, labels = Items.load(snakemake.input), Labels.load(snakemake.input.labels)
    answers, fit = pd.DataFrame(load_state(snakemake.input.answers)), load_json(snakemake.input.fit)
    sentences = verdict(answers, labels, fit, snakemake.params.settings)
    folder, sheets = results_folder(snakemake.input.fit), load_json(snakemake.input.sheets)
    summary = [*sentences["warning"], tally(answers)[0], *sentences["accuracy"]]
    if sheets:
        summary.append(
            f"To check random items, fill in {folder / sheets[0]} and name it in checked=."
        )
    summary.append(f"The labels are in {folder}/labels.csv and labels.xlsx.")
    write_report(
        "label",
        snakemake.output,
        snakemake.params,
        [],
        summary=summary,
        explanation=fit["explanation"],
        notes=Path(snakemake.input.read).read_text("utf-8").splitlines(),
        sheets=sheets,
        **sentences,
        **findings(items, answers, labels, fit),
    )
