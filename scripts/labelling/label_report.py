import pandas as pd

from selflabel.dataset import Dataset
from selflabel.jobs import logged
from selflabel.labelling.checking import estimate_accuracy
from selflabel.reports.label_findings import findings
from selflabel.reports.pages import write_report
from selflabel.storage import load_json

with logged(snakemake.log[0]):
    result, settings = load_json(snakemake.input.result), snakemake.params.settings
    labels = pd.DataFrame(result["labels"])
    answers = labels[~labels["given"]].set_index("id")["label"].to_dict()
    sampling = settings["check_count"], settings["seed"], settings["significance"]
    write_report(
        "label",
        snakemake.output,
        snakemake.params,
        snakemake.input.figures,
        explanation=result["explanation"],
        notes=Dataset.load(snakemake.input.dataset).notes,
        estimate=estimate_accuracy(answers, snakemake.params.checked, *sampling),
        learned_checks=len(snakemake.params.checked.keys() - answers.keys()),
        sheets=load_json(snakemake.input.sheets),
        **findings(labels, snakemake.params.pictures),
    )
