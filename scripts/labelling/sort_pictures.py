from pathlib import Path

from selflabel.io.folder import Listing
from selflabel.io.versions import record_outputs
from selflabel.jobs import logged
from selflabel.labelling.delivery import sort_pictures
from selflabel.labelling.items import results_folder
from selflabel.storage import load_state

with logged(snakemake.log[0]):
    answers, folder = load_state(snakemake.input.answers), results_folder(snakemake.output.summary)
    labels = dict(zip(answers["id"], answers["label"], strict=True))
    sort_pictures(Listing.load(snakemake.input.content), labels, folder / "sorted")
    record_outputs(
        [folder / "sorted"], folder / "work/versions/sorted.json", snakemake.params.version
    )
    summary = f"Copies of the {len(labels):,} pictures are in {folder}/sorted, by class."
    Path(snakemake.output.summary).write_text(summary, encoding="utf-8")
