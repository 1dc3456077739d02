from pathlib import Path

from selflabel.dataset import Dataset
from selflabel.io.spreadsheets import write_csv
from selflabel.io.versions import record_outputs
from selflabel.jobs import logged
from selflabel.labelling.findings import tally
from selflabel.labelling.items import Items, results_folder
from selflabel.labelling.labels import Labels
from selflabel.labelling.model import answer, load_model
from selflabel.labelling.sheets import write_labels
from selflabel.storage import save_state

with logged(snakemake.log[0]):
    model = load_model(snakemake.params.model or snakemake.input.model)
    known = Labels.load(snakemake.input.labels).known
    answers, probabilities = answer(model, Dataset.load(snakemake.input.dataset), known)
    write_csv(probabilities, snakemake.output.probabilities)
    save_state({name: answers[name].to_numpy() for name in answers}, snakemake.output.answers)
    folder = results_folder(snakemake.output.answers)
    files = write_labels(Items.load(snakemake.input), answers, folder)
    record_outputs(files, folder / "work/versions/answers.json", snakemake.params.version)
    summary = [*tally(answers), f"The labels are in {files[0]} and {files[1]}."]
    Path(snakemake.output.summary).write_text("\n".join(summary), encoding="utf-8")
