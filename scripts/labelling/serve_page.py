from pathlib import Path
from types import SimpleNamespace

from selflabel.dataset import Dataset
from selflabel.errors import InputError
from selflabel.io.folder import identity
from selflabel.io.versions import save_json
from selflabel.jobs import logged
from selflabel.labelling.gathering import save_labels
from selflabel.labelling.items import Items
from selflabel.labelling.labels import Labels
from selflabel.labelling.page.server import serve

with logged(snakemake.log[0]):
    params, items = snakemake.params, Items.load(snakemake.input)
    dataset, from_files = (
        Dataset.load(snakemake.input.dataset),
        Labels.load(snakemake.input.from_files),
    )
    save_json(identity(params.data), Path(params.annotations).with_suffix(".source.json"), indent=2)
    if not serve(items, dataset, from_files, Path(params.annotations), params.settings):
        raise InputError("The page was closed before Finish, so the rest was not labelled.")
    work = Path(snakemake.output[0]).parent
    files = SimpleNamespace(labels=work / "given.json", counts=work / "counts.json")
    save_labels(items, from_files, params.annotations, params.tile, files)
    # So that the next run reads the labels itself, whatever has become of their files.
    save_json({"version": str(params.started), "files": {}}, work / "versions/labels.json")
