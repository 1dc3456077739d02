from pathlib import Path

from selflabel.io.versions import reading
from selflabel.jobs import logged
from selflabel.storage import load_state, save_state
from selflabel.views.pretrained import fetch_model

with logged(snakemake.log[0]):
    params, kind, views = (
        snakemake.params,
        snakemake.wildcards.kind,
        load_state(snakemake.input.views),
    )
    is_trained = "width" in views  # from model=, which names its own pretrained model
    name = views["pretrained"] if is_trained else params.model
    record = Path(snakemake.output.name).parent / "versions" / f"{kind}_model.json"
    with reading(params.files, record, params.version):
        pinned = fetch_model(name, kind)
    if kind == "picture" and not is_trained:
        views["state"] |= params.pictures
    save_state(views | {"pretrained": pinned}, snakemake.output.views)
    Path(snakemake.output.name).write_text(pinned, encoding="utf-8")
