from pathlib import Path

from selflabel.io.versions import digest, load_json, reading, save_json
from selflabel.jobs import logged
from selflabel.labelling.gathering import describe, gather_labels, save_labels, verify_checks
from selflabel.labelling.items import Items, results_folder

with logged(snakemake.log[0]):
    params, output = snakemake.params, snakemake.output
    items, about = Items.load(snakemake.input), load_json(snakemake.input.about)
    folder = results_folder(output.labels)
    with reading(params.files, folder / "work/versions/labels.json", params.version):
        from_files = gather_labels(items, params.settings, folder, about["model_classes"])
        labels = save_labels(items, from_files, params.annotations, params.tile, output)
        verify_checks(items, labels, from_files, params.settings, folder)
    from_files.save(output.from_files)
    save_json({"sha256": about["sha256"], "labels_digest": digest(labels.known)}, output.inputs)
    Path(output.read).write_text(describe(items, labels, about["notes"]), encoding="utf-8")
