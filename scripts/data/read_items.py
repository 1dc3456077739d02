from selflabel.errors import InputError
from selflabel.io.folder import files_of, folder_of, identity, model_file
from selflabel.io.model_file import read_model
from selflabel.io.versions import abridged, reading, save_json
from selflabel.jobs import logged
from selflabel.labelling.items import results_folder
from selflabel.labelling.reading import read_pictures, read_rows

with logged(snakemake.log[0]):
    settings, output = snakemake.params.settings, snakemake.output
    folder, files = results_folder(output.about), files_of(settings["data"])
    model = model_file(settings["model"])
    record = folder / "work/versions/items.json"
    with reading(files | model, record, snakemake.params.version) as checksums:
        views, classes = {}, []
        if model:
            stored = read_model(*model.values())
            views, classes = stored["views"], stored["classes"]
            if views["is_table"] != settings["is_table"]:
                kind = "a table" if views["is_table"] else "a folder of pictures"
                raise InputError(f"{settings['model']} was trained on {kind}. Name one in data=.")
        if settings["is_table"]:
            about = read_rows(str(folder_of(settings["data"])), settings["table"], views, output)
        else:
            about = read_pictures(settings["data"], files, checksums, views, output)
    about |= {"name": snakemake.wildcards.name, "is_table": settings["is_table"]}
    about |= {"model_classes": classes, "pretrained": views.get("pretrained")}
    save_json(about | {"sha256": abridged(checksums)}, output.about)
    save_json(identity(settings["data"]), folder / "source.json", indent=2)
